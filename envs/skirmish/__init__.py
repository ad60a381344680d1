"""The tactical skirmish."""

FORWARD_INDICES = True  # see `salle.envs.linking`
