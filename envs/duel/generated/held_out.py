"""The generated games that are kept for tests: `python -m salle.eval.held_out duel`."""

QUOTAS = {1: 30}
NUMBERS: tuple[int, ...] = ()
