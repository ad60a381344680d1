"""Hiding, sneaking and stealing, and the noise and alarms that undo them."""
