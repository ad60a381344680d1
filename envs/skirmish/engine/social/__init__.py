"""Social attacks, and social defeat."""
