"""The stages of the recogniser: a finder proposes, and small networks confirm and name."""
