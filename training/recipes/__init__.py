"""Training for a purpose: fine-tuning, bans, counters and the shipped levels."""
