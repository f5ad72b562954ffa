// Showing the camera one chip of each kind, for a set whose colours it does not know.

import { call } from "../../shared/api.js";
import { h, region } from "../../shared/dom.js";
import { plural } from "../../shared/format.js";
import { at, livePicture, pointIn, untangle } from "../../shared/picture.js";
import { attempt, button, closeSheet, field, numberInput, sheet } from "../sheet.js";
import { followSight } from "./sight.js";

/** `entered()` gives the values typed so far, and `setValue(colour, value)` adds to them. */
export function showChips(signal, entered, setValue) {
  const picture = livePicture(signal);
  const pins = picture.appendChild(h(".pins"));
  const taught = h(".row");

  function ask(where, seenAs = "") {
    const name = h("input", { value: seenAs, required: true, maxlength: 30 });
    const worth = numberInput(entered()[seenAs] || null, { autofocus: true });
    const onsubmit = attempt(async () => {
      const colour = name.value.trim().toLowerCase();
      await call("POST", "/api/lessons/chips", { at: where, colour });
      await setValue(colour, worth.valueAsNumber);
      closeSheet();
      await readAgain();
    });
    sheet(
      "This chip",
      h(
        "form.stack",
        { onsubmit },
        field("Call it", name),
        field("It is worth", worth),
        h("button.primary", "Teach it"),
      ),
    );
  }

  const forget = () => call("DELETE", "/api/lessons/chips").then(readAgain);
  const showTaught = region(
    taught,
    (count) => count > 0 && [`${plural(count, "chip")} taught.`, button("Forget them", forget, "danger")],
  );
  const showPins = region(
    pins,
    (chips) =>
      chips.map(({ colour, at: where }) =>
        h("button.mark.chips-mark", { type: "button", style: at(where), onclick: () => ask(where, colour) }, colour),
      ),
    untangle,
  );
  const readAgain = followSight(
    signal,
    picture,
    ({ chips, taught_chips }) => (showPins(chips), showTaught(taught_chips)),
  );
  pins.onclick = (event) => event.target === pins && ask(pointIn(picture, event));

  return [
    h("p.muted", "Lay out one chip of each kind. If the camera names one wrongly, tap it and say what it is."),
    picture,
    taught,
  ];
}
