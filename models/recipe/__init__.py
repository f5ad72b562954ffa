"""The training recipe. Needs the `train` extra."""
