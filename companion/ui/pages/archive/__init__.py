"""The pages about stored games."""
