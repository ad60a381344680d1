"""The skirmish's bots, and what a network is shown of it."""

FORWARD_INDICES = True  # see `salle.envs.jit.numba_linking`
