// The five-minute lesson. It follows the table's own rules, and no card is used twice in a step.

import { blackjackWins } from "./format.js";

const BET = 10;
const row = (title, cards, note) => ({ title, cards: cards.split(" "), note });

export function tutorialSteps(rules) {
  const blackjack = blackjackWins(rules, BET);
  const soft = rules.dealer_hits_soft_17 ? " Here the dealer also draws on a 17 that counts an ace as 11." : "";
  return [
    {
      title: "Beat the dealer",
      text: "Get closer to 21 than the dealer, without going over. You play the dealer, never each other.",
      rows: [row("You", "KS 10H", "20 wins"), row("Dealer", "9C 9D", "18")],
    },
    {
      title: "What the cards are worth",
      text: "Numbers count as they read. Jacks, queens and kings count 10. Suits do not matter.",
      rows: [row("Numbers", "2C 7H 10S", "2, 7 and 10"), row("Pictures", "JD QS KH", "10 each")],
    },
    {
      title: "An ace is 1 or 11",
      text: "It counts 11 unless that would take you over 21. While it counts 11, the hand is called soft.",
      rows: [row("As 11", "AS 6D", "Soft 17"), row("As 1", "AH 6C 9S", "16")],
    },
    {
      title: "Hit or stand",
      text: "Say hit for another card, as often as you like. Say stand to stop. Over 21 you bust, and lose at once.",
      rows: [row("Hit, then stand", "5H 8S 6D", "19"), row("One hit too many", "10C 5S 9H", "Bust with 24")],
    },
    {
      title: "The dealer has no choice",
      text: `The dealer plays last, draws on 16 or less, and stands on 17 or more.${soft}`,
      rows: [row("Must draw", "10D 6S", "16"), row("Must stand", "QC 7H", "17")],
    },
    {
      title: "What you win",
      text:
        `Bet ${BET}, and a win pays ${BET}. A tie gives your bet back. ` +
        `An ace with a ten or a picture, as your first two cards, is blackjack and pays ${blackjack}.`,
      rows: [row("Blackjack", "AS KH", `Pays ${blackjack}`), row("21, but not blackjack", "7C 7D 7S", `Pays ${BET}`)],
    },
    {
      title: "First hand: hit or stand?",
      text: "All the cards are face up for practice. You have 13 and the dealer has 18. What would you do?",
      rows: [row("You", "9S 4H", "13"), row("Dealer", "10C 8D", "18")],
    },
    {
      title: "Hit: 13 cannot beat 18",
      text: `You draw a 7 and stand on 20. The dealer must stand on 18, so you win ${BET}.`,
      rows: [row("You", "9S 4H 7C", `20 wins ${BET}`), row("Dealer", "10C 8D", "18")],
    },
    {
      title: "Second hand: hit or stand?",
      text: "Now you have 15, and the dealer has 16 and must draw. What would you do?",
      rows: [row("You", "QH 5C", "15"), row("Dealer", "KS 6D", "16")],
    },
    {
      title: "Stand: let the dealer take the risk",
      text: `Most cards bust a 16. The dealer draws a 9 and busts, so your 15 wins ${BET}.`,
      rows: [row("You", "QH 5C", `15 wins ${BET}`), row("Dealer", "KS 6D 9H", "Bust with 25")],
    },
    {
      title: "You are ready",
      text:
        rules.hole_card === "open"
          ? "Stand on 17 or more when you are ahead, and always hit 11 or less. Good luck!"
          : "In a real round you see only one of the dealer's cards. Hit 11 or less, and stand on 17 or more. Good luck!",
      rows: [],
    },
  ];
}

/** The step on show, or null. */
export const tutorialStep = ({ show, rules }) =>
  show.tutorial === null ? null : (tutorialSteps(rules)[show.tutorial] ?? null);
