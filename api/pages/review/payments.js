// Who pays whom.

import { dot } from "../shared/colours.js";
import { h } from "../shared/dom.js";

const COUNTERS = new Intl.NumberFormat("en", { maximumFractionDigits: 4 });
const MONEY = new Intl.NumberFormat("en", { minimumFractionDigits: 2 });

const party = (name, nobody) => (name === null ? h("b", nobody) : h("b", dot(name), name));

export function drawPayments({ payments, counter_value }) {
  if (!payments.length) return h("p", "Nobody owes anything.");
  return h(
    "ul.payments",
    payments.map(({ payer, payee, amount }) =>
      h(
        "li",
        h("span", party(payer, "The bank"), " pays ", party(payee, "the bank"), " "),
        h("b.sum", (counter_value ? MONEY : COUNTERS).format(amount)),
      ),
    ),
  );
}
