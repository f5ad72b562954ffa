// A television cannot be scrolled from the table, so words that would not fit are made smaller.

const SCALES = [1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.42];

/** Sets --fit to the largest scale at which the element holds its content. */
export function fit(element) {
  for (const scale of SCALES) {
    element.style.setProperty("--fit", scale);
    if (element.scrollHeight <= element.clientHeight + 1) return;
  }
}

/** Tells each fan of cards its own size. Televisions' browsers are too old for container queries. */
export function measureFans() {
  const fans = [...document.querySelectorAll(".fan")].map((fan) => [fan, fan.clientWidth, fan.clientHeight]);
  for (const [fan, width, height] of fans) {
    fan.style.setProperty("--width", `${width}px`);
    fan.style.setProperty("--height", `${height}px`);
  }
}
