"""The scripted players of the duel."""
