"""From a rules file and its deck to the record that the engine reads."""
