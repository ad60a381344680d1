"""A training run, and the folder that holds its checkpoint and log."""
