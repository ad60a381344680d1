"""The designer's tools: finding tactics, proving what they are worth, and fixing the rules."""
