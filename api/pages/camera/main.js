// A phone as the camera. JPEGs are posted one at a time: iOS refuses secure WebSockets on a self-signed certificate.

import { Refused, adoptToken, request } from "../shared/api.js";
import { keepAwake } from "../shared/awake.js";
import { byId, pause } from "../shared/dom.js";
import { isWorthSending } from "./stillness.js";

const FRAME_EVERY_MS = 200; // more often only heats the phone
const RETRY_MS = 1_000;
const UPLOAD_TIMEOUT_MS = 8_000;
const JPEG_QUALITY = 0.88;
const FULL_HD = { width: { ideal: 1920 }, height: { ideal: 1080 } };
const CAMERA = { video: { facingMode: "environment", width: { ideal: 3840 }, height: { ideal: 2160 } } };
const TOO_SLOW_MS = 450; // for a picture to be made and sent: a card could come and go between two
const TIMED = 15; // pictures
// By the name of the browser's error. Its own message is written for programmers.
const CAMERA_FAULTS = {
  NotAllowedError: "Allow this page to use the camera, then try again.",
  SecurityError: "The camera is switched off in this browser's settings.",
  NotFoundError: "This phone has no camera that the browser can use.",
  NotReadableError: "Another app has the camera. Close that app.",
};
const OTHER_FAULT = "The camera has stopped. Trying again…";

const video = byId("view");
const canvas = document.createElement("canvas");
const took = [];
let mostPixels = Infinity; // along the longer side

function say(text, good = false) {
  const status = byId("status");
  if (status.textContent !== text) status.textContent = text;
  status.classList.toggle("good", good);
  // Once Chrome forgets the certificate every upload fails, and only loading the page again brings its question back.
  byId("retry").hidden = good;
  byId("advice").hidden = !good;
}

function inWords(error) {
  if (!(error instanceof Refused)) return CAMERA_FAULTS[error.name] ?? OTHER_FAULT;
  if (error.status === 401) return "Scan the code on the host's console to connect this phone.";
  return error.status >= 500 ? "Upcard could not take the picture. Trying again…" : error.message;
}

/** Locking the phone, or another app taking the camera, ends or mutes the track. */
async function ensureCamera() {
  const track = video.srcObject?.getVideoTracks()[0];
  if (track?.readyState !== "live" || track.muted) {
    track?.stop();
    video.srcObject = await navigator.mediaDevices.getUserMedia(CAMERA);
    await keepTheUsualShape(video.srcObject.getVideoTracks()[0]);
  }
  await video.play();
}

/** A phone without 4K may offer a photo's shape instead, which would not fit the seats marked last time. */
async function keepTheUsualShape(track) {
  const { width, height } = track.getSettings();
  const [short, long] = [Math.min(width, height), Math.max(width, height)];
  if (long > FULL_HD.width.ideal && long * 9 !== short * 16) await track.applyConstraints(FULL_HD);
}

/** An old phone or a poor Wi-Fi does better with 1080p that comes on time. */
function noteTime(ms) {
  if (took.push(ms) > TIMED) took.shift();
  if (took.filter((each) => each > TOO_SLOW_MS).length > (2 * TIMED) / 3) mostPixels = FULL_HD.width.ideal;
}

async function sendFrame() {
  if (!isWorthSending(video)) return;
  const began = performance.now();
  // Set each time, because turning the phone swaps them.
  const scale = Math.min(mostPixels / Math.max(video.videoWidth, video.videoHeight), 1);
  canvas.width = Math.round(video.videoWidth * scale);
  canvas.height = Math.round(video.videoHeight * scale);
  canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
  const jpeg = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
  if (!jpeg) return;
  await request("POST", "/api/camera/frames", jpeg, UPLOAD_TIMEOUT_MS);
  noteTime(performance.now() - began);
  say(`Watching the table at ${canvas.width} × ${canvas.height}`, true);
}

async function run() {
  if (!navigator.mediaDevices)
    return say("A browser shares its camera only over https. Scan the console's code again.");
  for (;;) {
    const nextFrame = pause(FRAME_EVERY_MS);
    try {
      if (!document.hidden) await ensureCamera().then(sendFrame);
    } catch (error) {
      say(inWords(error));
      if (error.name === "NotAllowedError") return; // or the phone would ask again every second
      await pause(RETRY_MS);
    }
    await nextFrame;
  }
}

byId("retry").onclick = () => location.reload();
byId("dim").onclick = ({ target }) => target.setAttribute("aria-pressed", document.body.classList.toggle("dim"));
addEventListener("hashchange", adoptToken);
adoptToken();
keepAwake((state) => {
  byId("awake").hidden = state !== "needs a tap";
  byId("sleep").hidden = state !== "refused";
});
run();
