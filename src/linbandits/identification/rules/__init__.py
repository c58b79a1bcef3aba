"""Sampling rules. Each has a `start(problem, rng)` function and a line in `registry.py`."""
