"""Measuring what a tactic is worth by banning it, and letting the players adapt."""
