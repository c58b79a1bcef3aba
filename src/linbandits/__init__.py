"""Check, compare and use linear-bandit algorithms."""
