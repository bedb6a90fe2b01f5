"""The Clever Cubed companion: rules, table, screens and commands."""
