"""What a character may choose, and the order that its choices build."""
