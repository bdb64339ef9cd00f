"""Guesses at β for the active set to polish. ``plans`` orders them. The rest are the methods."""
