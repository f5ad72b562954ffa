"""The seeded recipe that makes the shipped weights. Run it with `python -m upcard.models.recipe`."""
