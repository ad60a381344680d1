"""Playing against an agent and watching a replay, in a browser or a terminal."""
