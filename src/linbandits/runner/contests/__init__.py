"""Jobs that run identification algorithms against one another."""
