"""How the skirmish's scripted bots score their options."""
