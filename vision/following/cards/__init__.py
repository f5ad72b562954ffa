"""The decoder of the cards: from where faces have lain to rival accounts of the round."""
