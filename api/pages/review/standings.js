// The standings in brief.

import { dot } from "../shared/colours.js";
import { h } from "../shared/dom.js";
import { amount, signed, trend } from "../shared/format.js";
import { drawName, nameParts, namesOf } from "../shared/names.js";
import { byRank } from "../shared/summary.js";

export const drawStandings = (players, own) =>
  h(
    "ol.ranking",
    byRank(players).map(({ name, rank, balance, gain }) =>
      h(
        "li",
        { "aria-current": name === own && "true" },
        h("span.muted", rank),
        h("span.clipped", dot(name), drawName(nameParts(name, namesOf(players)))),
        h("span", amount(balance)),
        h(`b.${trend(gain)}`, signed(gain)),
      ),
    ),
  );
