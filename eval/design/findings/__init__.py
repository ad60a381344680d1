"""Turning a study's measurements into findings and a report."""
