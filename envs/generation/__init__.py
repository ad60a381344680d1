"""What the generators of both games share."""
