"""One agent against another."""
