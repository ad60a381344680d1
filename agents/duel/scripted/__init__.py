"""How the duel's scripted bots score their options."""
