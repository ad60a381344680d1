"""The skirmish's `search` bot."""
