// Follows the event stream, reconnects by itself, and says on the page when what it shows is stale.

import { assignColours } from "./colours.js";
import { h } from "./dom.js";
import { namesOf } from "./names.js";

const SILENT_FOR_MS = 12_000; // the server sends a heartbeat every five seconds
const RETRY_MS = 1_000;

export function follow(onState) {
  const notice = document.body.appendChild(h("p.stale", { role: "alert", hidden: true }));
  let source, timer, heardAt;

  function showNotice(isStale) {
    notice.hidden = !isStale;
    document.body.classList.toggle("out-of-date", isStale);
  }

  function heard() {
    heardAt = new Date();
    showNotice(false);
    clearTimeout(timer);
    timer = setTimeout(lost, SILENT_FOR_MS);
  }

  function disconnect() {
    clearTimeout(timer);
    source?.close();
  }

  function lost() {
    disconnect();
    const since = heardAt?.toLocaleTimeString([], { timeStyle: "short" });
    notice.textContent = since ? `Out of date since ${since}. Reconnecting…` : "Upcard is not answering. Reconnecting…";
    showNotice(true);
    timer = setTimeout(connect, RETRY_MS);
  }

  function connect() {
    disconnect();
    timer = setTimeout(lost, SILENT_FOR_MS);
    source = new EventSource("/api/events");
    source.onerror = lost;
    source.addEventListener("heartbeat", heard);
    source.addEventListener("state", (event) => {
      heard();
      const state = JSON.parse(event.data);
      assignColours(namesOf(state.history));
      onState(state);
    });
  }

  // A browser allows six connections to a host, so a hidden tab gives its own back.
  document.addEventListener("visibilitychange", () => (document.hidden ? disconnect() : connect()));
  connect();
}
