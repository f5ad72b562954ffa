// Building elements. Text is only ever appended as text, so a name such as <script> stays a name.

const SVG = "http://www.w3.org/2000/svg";

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

function split(rest) {
  const isAttributes = rest[0] != null && Object.getPrototypeOf(rest[0]) === Object.prototype;
  return isAttributes ? [rest[0], rest.slice(1)] : [{}, rest];
}

function make(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = build(create(tag || "div"), ...split(rest));
  if (classes.length) element.classList.add(...classes.filter(Boolean));
  return element;
}

/** h("button.primary", {onclick}, "Deal"). Children that are null, false or empty are left out. */
export const h = (selector, ...rest) => make((tag) => document.createElement(tag), selector, rest);
export const svg = (selector, ...rest) => make((tag) => document.createElementNS(SVG, tag), selector, rest);

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** Returns update(data), which redraws the element only when the data differs, and keeps the keyboard's place. */
export function region(element, draw, afterDrawing) {
  let shown;
  return (...data) => {
    const next = JSON.stringify(data);
    if (next === shown) return element;
    shown = next;
    const controls = () => [...element.querySelectorAll("button, a, input, select, summary")];
    const focused = controls().indexOf(document.activeElement);
    fill(element, draw(...data));
    afterDrawing?.(element);
    controls()[focused]?.focus({ preventScroll: true });
    return element;
  };
}

/** Returns update(items), which gives each item a region of its own, so that one seat's change leaves the rest be. */
export function regions(parent, selector, draw) {
  const updates = [];
  return (items) => {
    while (updates.length > items.length) updates.pop() && parent.lastElementChild.remove();
    while (updates.length < items.length) updates.push(region(parent.appendChild(h(selector)), draw));
    items.forEach((item, index) => updates[index](item));
  };
}

export const byId = (id) => document.getElementById(id);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
