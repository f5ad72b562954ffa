// Guests' phones: allowing one its seat, taking back what it did, and stopping it.

import { call } from "../shared/api.js";
import { dot, tint } from "../shared/colours.js";
import { h } from "../shared/dom.js";
import { button } from "./sheet.js";
import { receive } from "./store.js";

const REQUESTS_ON_SHOW = 2; // so that they never push the table off the screen

export const waiting = ({ phones }) => phones.filter(({ allowed }) => !allowed);

const answer = (method, { id }) => call(method, `/api/phones/${id}`).then(receive);

export const drawRequests = (phones) =>
  phones.slice(0, REQUESTS_ON_SHOW).map((phone) =>
    h(
      "section.notice.question.brief",
      { "aria-label": `Phone ${phone.code}` },
      h("p", `Phone ${phone.code} asks to bet as `, h("b.player", { style: tint(phone.player) }, phone.player)),
      button("Allow", () => answer("PUT", phone), "primary"),
      button("No", () => answer("DELETE", phone)),
    ),
  );

export const drawAllowed = (phones) =>
  phones.length > 0 && [
    h("h2", "Phones that can bet"),
    phones.map((phone) =>
      h(
        ".title",
        h("span.clipped", dot(phone.player), `${phone.player}, phone ${phone.code}`),
        button("Stop it", () => answer("DELETE", phone), "danger"),
      ),
    ),
  ];
