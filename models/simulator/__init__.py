"""Films seeded games of blackjack, with the exact truth of each round."""
