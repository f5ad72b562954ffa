"""Seeded artwork: decks, chips, table tops and clutter, for the training pictures and the simulator."""
