"""The rule sets `skirmish:generated-N`."""
