"""The duel's rules, as compiled functions from one state to the next."""
