"""How Numba compiles the engines, and how the result is cached."""

from salle.envs.jit.numba_hooks import require_hooks

require_hooks()
