"""The tactical skirmish."""
