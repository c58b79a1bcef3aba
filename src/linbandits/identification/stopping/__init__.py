"""Stopping rules: parts with a method `test(question, answer, fit)`, true when a run may stop."""
