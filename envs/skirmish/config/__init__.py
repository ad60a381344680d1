"""From a scenario file to the record that the engine reads."""
