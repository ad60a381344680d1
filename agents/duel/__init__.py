"""The scripted players of the duel."""

FORWARD_INDICES = True  # see `salle.envs.jit.numba_linking`
