"""Intervals, charts, verdicts and result files: what both the library and the pipeline need."""
