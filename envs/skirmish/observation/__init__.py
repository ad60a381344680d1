"""What a character knows: its view, that view as floats, and a state that fits it."""
