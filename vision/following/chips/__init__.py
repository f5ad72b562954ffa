"""The chips' decoder: lots of chips are observed, rival accounts explain them, and one policy speaks for the best."""
