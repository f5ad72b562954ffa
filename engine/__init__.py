"""The rules of blackjack: events in; hands, calls and the ledger out."""
