/** Keeps the screen on. The browser drops the lock whenever the page hides, so it is asked for again each time. */
export function keepAwake(onRefused = () => {}) {
  const ask = async () => {
    if (document.hidden) return;
    try {
      await navigator.wakeLock.request("screen");
    } catch {
      onRefused();
    }
  };
  document.addEventListener("visibilitychange", ask);
  ask();
}
