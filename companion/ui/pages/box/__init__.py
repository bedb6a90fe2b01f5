"""The pages that run the box: its settings and its check-up."""
