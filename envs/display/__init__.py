"""What the games share for showing themselves to people."""
