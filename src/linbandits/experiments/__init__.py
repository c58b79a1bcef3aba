"""The pipeline's experiments, and the stages that they share."""
