// Choosing between webcams, a phone, a stream and no camera at all.

import { call } from "../../shared/api.js";
import { fill, h } from "../../shared/dom.js";
import { livePicture } from "../../shared/picture.js";
import { PHONE, hostCode, openToHome } from "../sharing.js";
import { attempt, button, closeSheet, field, sheet, toast } from "../sheet.js";
import { changeSetup, store } from "../store.js";

const phoneSteps = () =>
  h(
    ".panel.phone",
    hostCode("camera"),
    h(
      "ol.numbered",
      h("li", "Scan this with a phone on the same Wi-Fi."),
      h("li", "Its browser warns that it does not know this computer. Choose to go on. It may ask again next week."),
      h("li", "Allow the camera. The next step shows where the phone goes."),
    ),
  );

const cutOff = (connect) =>
  h(
    ".notice.stack",
    "The phone is cut off, because Upcard is closed to this Wi-Fi.",
    button("Let the phone connect", connect, "primary"),
  );

// A Mac asks for the camera at the first look, and gives no picture until that is answered.
const NO_WEBCAM = "No webcam gave a picture. Plug one in, or allow the camera if the computer asks, then look again.";

export function cameraStep(signal) {
  const [options, help] = [h(".options"), h(".stack")];
  const picture = livePicture(signal);
  let webcams = null;

  async function choose(source) {
    if (source === "phone") await openToHome(true);
    await changeSetup("PUT", "/api/camera", { source });
    draw();
  }

  async function look() {
    webcams = null;
    draw();
    try {
      webcams = await call("GET", "/api/cameras");
    } catch (error) {
      webcams = [];
      toast(error.message);
    }
    draw();
  }

  function askForStream() {
    const url = h("input", { type: "url", required: true, autofocus: true, placeholder: "rtsp://… or http://…" });
    const onsubmit = attempt(() => choose(url.value).then(closeSheet));
    sheet(
      "A network camera",
      h("form.stack", { onsubmit }, field("The stream's address", url), h("button.primary", "Connect")),
    );
  }

  const option = (title, detail, chosen, work) =>
    h(
      "button.option",
      { type: "button", "aria-pressed": String(chosen), onclick: attempt(work) },
      h("b", title),
      detail,
    );

  function draw() {
    const { camera, camera_link } = store.setup;
    fill(
      options,
      (webcams ?? []).map(({ source, name, preview }) =>
        option(name, preview && h("img", { src: preview, alt: "" }), camera === name, () => choose(source)),
      ),
      option(PHONE, h("small", "No app. Opens Upcard to this Wi-Fi."), camera === PHONE, () => choose("phone")),
      option("A network camera", h("small", "By its stream's address"), Boolean(camera?.includes("://")), askForStream),
      option("No camera", h("small", "Tap the cards in"), !camera, () => choose(null)),
    );
    fill(
      help,
      camera === PHONE && (camera_link ? phoneSteps() : cutOff(() => choose("phone"))),
      !webcams?.length && h("p.muted", webcams ? NO_WEBCAM : "Looking for webcams…"),
      webcams && h(".row", button("Look again", look)),
    );
    picture.hidden = !camera;
  }

  look();
  return { element: [options, help, picture] };
}
