"""The night in progress: its one writer, its camera, and what is remembered for next week."""
