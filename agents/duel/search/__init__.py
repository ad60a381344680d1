"""The duel's `search` bot."""
