"""Users' own functions, objects and models as agents."""
