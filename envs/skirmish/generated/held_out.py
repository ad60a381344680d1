"""The generated games that are kept for tests: `python -m salle.eval.held_out skirmish`."""

QUOTAS = {1: 24, 10: 4, 20: 2}
NUMBERS: tuple[int, ...] = ()
