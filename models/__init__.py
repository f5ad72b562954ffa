"""The shipped weights, and the recipe and simulator that make and measure them."""
