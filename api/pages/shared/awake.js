/**
 * Keeps the screen on, and reports "awake", "needs a tap" or "refused".
 * An iPhone grants the lock only after a tap, and every browser drops it when the page hides, so both ask again.
 */
export function keepAwake(report = () => {}) {
  if (!navigator.wakeLock) return report("refused");
  let held = false;
  const ask = async (event) => {
    if (held || document.hidden) return;
    held = true;
    try {
      const lock = await navigator.wakeLock.request("screen");
      lock.addEventListener("release", () => ((held = false), report("needs a tap")));
      report("awake");
    } catch {
      held = false;
      report(event?.type === "click" ? "refused" : "needs a tap");
    }
  };
  document.addEventListener("visibilitychange", ask);
  document.addEventListener("click", ask, true);
  ask();
}
