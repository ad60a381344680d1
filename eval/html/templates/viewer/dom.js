// Building elements. Strings always become text, never markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

export const EVERYTHING = 2;

export function el(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.flatMap((each) => each.split(" ")).filter(Boolean));
  return fill(element, attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

function fill(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined || value === false) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else element.setAttribute(key, value === true ? "" : value);
  }
  setChildren(element, children);
  return element;
}

export function setChildren(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

export function whose(name) {
  return name === "You" ? "Your" : `${name}'s`;
}

export function times(count, make) {
  return Array.from({ length: Math.max(0, count) }, (_, index) => make(index));
}

export function groupedBy(entries, keyOf) {
  const groups = new Map();
  for (const entry of entries) {
    const key = keyOf(entry);
    groups.set(key, [...(groups.get(key) ?? []), entry]);
  }
  return [...groups.values()];
}

/** The elements that stand for a part of the scene, such as "zone:2". */
export function partsFor(root, target) {
  const parts = [...root.querySelectorAll("[data-target]")];
  return parts.filter((part) => part.dataset.target.split(" ").includes(target));
}
