"""Seeded drawings of cards, chips and tables, shared by the training recipe and the simulator."""
