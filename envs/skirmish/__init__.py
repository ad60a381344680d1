"""The tactical skirmish."""

FORWARD_INDICES = True  # see `salle.envs.jit.numba_linking`
