// One recipe for where the camera goes. The practice round then checks it, seat by seat.

import { h } from "../../shared/dom.js";
import { livePicture } from "../../shared/picture.js";

const drawing = (name, alt) => h("img", { src: `/static/host/setup/${name}.svg`, alt });

export function placeStep(signal) {
  const drawings = h(
    ".drawings",
    drawing("from-the-side", "From the side: the camera is above and behind the dealer's cards, looking at the players'."),
    drawing("from-above", "From above: it stands beside the dealer's shoulder, and sees every hand, bet and pile."),
  );
  const recipe = h(
    "ol.numbered",
    h("li", "Put it beside the dealer's shoulder, on a tripod or a shelf. A phone goes on its side."),
    h("li", h("b", "60 cm above the table"), " and ", h("b", "40 cm behind the dealer's cards"), "."),
    h("li", "Aim it at the middle player's cards, with no lamp or window facing it."),
  );
  const unsure = h("p.muted", "Roughly will do. The next step checks it, and says how to move it.");
  return { element: h(".beside", h(".stack", recipe, drawings), h(".stack", livePicture(signal), unsure)) };
}
