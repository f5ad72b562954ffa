// Showing the camera a few beans or buttons, so that it can count them as it does chips.

import { call } from "../../shared/api.js";
import { byId, fill, h } from "../../shared/dom.js";
import { at, livePicture } from "../../shared/picture.js";
import { attempt, button, closeSheet, field, numberInput, sheet, toggle } from "../sheet.js";
import { store } from "../store.js";
import { pauseCamera } from "./pause.js";

/** `use(name, worth, only)` is called once the host has seen that the right things were found. */
export function showBeans(use, isFirstKind) {
  const open = new AbortController();
  byId("sheet").addEventListener("close", () => open.abort(), { once: true });
  if (store.state.night) pauseCamera(open.signal);

  const picture = livePicture(open.signal);
  const rings = picture.appendChild(h("div"));
  const name = h("input", { value: "bean", required: true, maxlength: 30 });
  const worth = numberInput(5);
  const only = toggle("They are our only counters", isFirstKind);
  const [look, result] = [h("button.primary", "Look at them"), h(".stack", { role: "status" })];

  const show = (found, ...answer) => {
    fill(
      rings,
      found.map((place) => h("span.ring", { style: at(place) })),
    );
    fill(result, answer);
    look.classList.toggle("primary", !found.length);
    result.scrollIntoView({ block: "nearest" });
  };
  name.oninput = () => show([]);
  const onsubmit = attempt(async () => {
    const kind = name.value.trim().toLowerCase();
    const accept = async () => {
      if (!worth.reportValidity()) return;
      await use(kind, worth.valueAsNumber, only.control.checked);
      closeSheet();
    };
    try {
      const found = await call("POST", "/api/lessons/beans", { name: kind });
      show(
        found,
        h("p", `It found the ${found.length} that are ringed.`),
        button("Those are right", accept, "primary"),
      );
    } catch (error) {
      show([], h("p.down", error.message));
    }
  });
  sheet(
    "Show the camera a few",
    h("p", "Lay one card face up. Spread five beans or buttons close around it, all alike and none touching."),
    picture,
    h("form.stack", { onsubmit }, h(".keys.words", field("Call each", name), field("It is worth", worth)), only, look),
    result,
  );
}
