"""A fixed protocol for comparing agents on rules that they have not met."""
