"""How Numba compiles the engines, and how the result is cached."""
