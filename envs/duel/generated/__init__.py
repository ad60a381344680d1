"""The rule sets `duel:generated-N`."""
