"""From frames to looks: what changed and is now still is read, and the rest is left alone."""
