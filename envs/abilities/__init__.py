"""The notation for abilities that both games share."""
