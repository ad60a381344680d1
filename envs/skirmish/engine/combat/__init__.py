"""Physical attacks, from their keywords to their injuries."""
