// The duel's cards, and the fencer whose head, body and legs stand for the three lines.

import { el, svg } from "./dom.js";
import { icon } from "./icons.js";

const SUIT_ICONS = ["rapier", "rose", "shield", "star"];
const UNLINED_ICONS = { Dodge: "dodge", Intuition: "eye", Disengage: "leave" };
const FENCER = {
  upper: {
    band: [0, 20],
    solid: "M35 9a5 5 0 1 0 0 10 5 5 0 0 0 0-10M24 11q11-5 22-1-11 4-22 1M30 9q0-6 5-6t5.5 6M38 5q7-6 13 1-6-3-11 2",
  },
  middle: {
    band: [20, 22],
    solid: "M31 20h9q3 0 3 4l-2.5 13 2.5 5H27l3-5-2-13q0-4 3-4",
    limbs: "M30 24l-8 7-8-2M41 24l8 0 2-7",
  },
  lower: { band: [42, 28], limbs: "M31 44l-10 8-1 13h-4M39 44l7 10 8 11h2" },
};

export function fencer(line) {
  const parts = Object.entries(FENCER).map(([name, { band, solid, limbs }]) =>
    svg(
      "g",
      { class: name === line ? `${name} struck` : name },
      svg("rect", { x: 0, y: band[0], width: 60, height: band[1], rx: 3 }),
      solid && svg("path", { class: "solid", d: solid }),
      limbs && svg("path", { class: "limbs", d: limbs }),
    ),
  );
  const blade = svg("path", { class: "blade", d: "M14 29 2 14M10 29q3-4 6-4" });
  return svg("svg", { class: "fencer", viewBox: "0 0 60 70", "aria-hidden": "true" }, parts, blade);
}

export function cardBack() {
  return el(".card.back", { role: "img", "aria-label": "A face-down card" }, icon("rose"));
}

export function cardFace(setting, kind, target) {
  const card = setting.cards[kind];
  const suit = setting.suits[card.suit];
  const hasOwnName = !card.name.startsWith(`${suit} ${card.line ?? card.effect}`);
  const attributes = {
    role: "img",
    "aria-label": card.name,
    title: `${card.name}. ${card.text}`,
    "data-target": target,
    "data-suit": card.suit,
  };
  return el(
    ".card",
    attributes,
    el(".corner", {}, el("b", {}, card.line ? card.value : ""), icon(SUIT_ICONS[card.suit])),
    el(".art", {}, card.line ? fencer(card.line) : icon(UNLINED_ICONS[card.effect])),
    el(".line", {}, hasOwnName ? card.name : (card.line ?? suit)),
    el(card.effect ? ".ribbon" : ".ribbon.blank", {}, card.effect),
  );
}
