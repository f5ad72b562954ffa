// Opening Upcard to the home network, and the QR codes that bring phones to it.

import { loadPicture } from "../shared/api.js";
import { fill, h } from "../shared/dom.js";
import { button, confirmSheet, sheet, toast, toggle } from "./sheet.js";
import { changeSetup, store } from "./store.js";

export const PHONE = "A phone";

export const openToHome = (on) => changeSetup("PUT", "/api/setup/network", { on });

export function hostCode(page) {
  const image = h("img.qr", { alt: `QR code for the ${page}` });
  loadPicture(image, `/api/setup/codes/${page}`).catch((error) => toast(error.message));
  return h("a.code", { href: store.setup[`${page}_link`] }, image);
}

export function sharing() {
  const more = h(".row");
  const showCode = () =>
    sheet(
      "The console on your phone",
      hostCode("console"),
      h("p.muted", "Whoever scans this can change the score. Guests use the code on the scoreboard."),
    );
  const draw = () => fill(more, store.setup.open_to_home && button("Put the console on my phone", showCode));
  const note = "Anyone on this Wi-Fi can then watch. Only you, and phones that you allow, can change anything.";
  const control = toggle("Let phones and a TV connect", store.setup.open_to_home, change, note);

  async function apply(on) {
    await openToHome(on);
    control.control.checked = on;
    draw();
  }

  function change(on) {
    if (on || store.setup.camera !== PHONE) return apply(on);
    control.control.checked = true;
    const consequence = "The phone that is the camera will be cut off too, so play will not be followed.";
    confirmSheet("Cut off the camera?", consequence, "Cut it off", () => apply(false));
  }

  draw();
  return [control, more];
}
