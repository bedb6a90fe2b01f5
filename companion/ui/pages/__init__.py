"""Every page: what it shows, and what a tap on it does."""
