// Counting real chips against the ledger: by the camera, from a photo, or by hand.

import { call } from "../shared/api.js";
import { fill, h } from "../shared/dom.js";
import { amount, listed } from "../shared/format.js";
import { adviceOn } from "../shared/piles.js";
import { checkPhoto } from "./close-up.js";
import { amountSheet, attempt, toast } from "./sheet.js";
import { act, store } from "./store.js";

const HOW = "Stand the stacks side by side, and take it from a little above the table.";

export const drawPile = ({ pile, news }) =>
  news &&
  h(
    `span.nets.pile.${news.kind}`,
    `${news.text}.`,
    news.kind !== "uncounted" && ` They came to ${amount(pile.counted)}.`,
    news.advice && h("span.muted", ` ${news.advice}`),
  );

export function countPile(player) {
  const { name, balance, carried } = player;
  const note = h("p", { role: "status" }, h("span.muted", HOW));
  const photo = h("input", { type: "file", accept: "image/*", capture: "environment" });
  photo.onchange = attempt(async () => {
    if (!photo.files.length) return;
    fill(note, h("span.muted", "Counting…"));
    try {
      const count = await call("POST", "/api/tally/photo?picture=true", photo.files[0]);
      if (!count.stacks.length) fill(note, "The photo shows no chips. If there are some, come closer.");
      else if (photo.closest("dialog")?.open) checkPhoto(name, count, () => countPile(player));
    } catch (error) {
      fill(note, h("span.down", error.message));
    }
    photo.value = ""; // so that the same photo can be tried again
  });
  const extra = Object.keys(store.state.chips).length > 0 && [
    h("label.button.take-photo", "Count from a close-up photo", photo),
    note,
  ];
  const record = (value) => act({ type: "pile_counted", player: name, amount: value });
  amountSheet(`${name}'s chips add up to`, [balance - carried], record, { extra });
}

export async function countEveryPile() {
  const piles = await call("POST", "/api/tally");
  const unsure = piles.filter(({ value }) => value === null);
  const sentence = (hindrance) => {
    const names = unsure.filter((pile) => pile.hindrance === hindrance).map(({ player }) => player);
    return `No count for ${listed(names)}. ${adviceOn(hindrance)}`;
  };
  toast([...new Set(unsure.map(({ hindrance }) => hindrance))].map(sentence).join(" ") || "Every pile is counted.");
}
