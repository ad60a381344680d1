// The skirmish's characters: as tokens on the map, and in full beneath it.

import { el, groupedBy, times } from "./dom.js";
import { icon } from "./icons.js";

const MOST_PIPS = 6;

/** Each character's sheet and state, with troopers of whom the same can be said taken together. */
export function bandsOf(setting, scene) {
  const everyone = scene.characters.map((now, seat) => ({ ...setting.characters[seat], ...now, seat }));
  const likeness = ({ trooper, role, seat, fate, side, zone }) => {
    if (!trooper) return seat;
    return JSON.stringify([role, fate === "standing" ? scene.characters[seat] : [side, zone]]);
  };
  return groupedBy(everyone, likeness).map((band) => ({
    ...band[0],
    name: band.length > 1 ? band[0].role : band[0].name,
    count: band.length,
    target: band.map(({ seat }) => `character:${seat}`).join(" "),
  }));
}

const isDown = (band) => !["standing", "expected"].includes(band.fate);

const has = (band, start) => band.conditions.some((condition) => condition.startsWith(start));
const isHidden = (band) => (has(band, "hidden") || has(band, "sneaking")) && !has(band, "spotted");
const MARKED = ["alert", "hidden", "spotted"]; // these have a look of their own

function marks(band) {
  if (band.fate !== "standing") return null;
  const hasMore = band.conditions.some((condition) => !MARKED.some((start) => condition.startsWith(start)));
  return el(
    "span.marks",
    {},
    has(band, "spotted") && el("b.flag.spotted", { "aria-label": "Spotted" }, icon("eye")),
    has(band, "alert") && el("b.flag.alert", { "aria-label": "Alert" }, "!"),
    hasMore && el("b.flag.more", { "aria-label": "It has other conditions" }, "+"),
  );
}

function looksOf(band) {
  const flags = { down: isDown(band), unseen: band.last_seen !== null || band.fate === "expected" };
  const looks = Object.keys(flags).filter((flag) => flags[flag]);
  return [`side-${band.side}`, ...looks, isHidden(band) ? "sneaking" : ""];
}

function health(band) {
  if (band.fate !== "standing") return null;
  const left = band.max_injuries - band.injuries;
  const label = `${left} of ${band.max_injuries} left`;
  const pip = (index) => el(index < left ? "i" : "i.lost");
  const shown = band.max_injuries > MOST_PIPS ? `${left}/${band.max_injuries}` : times(band.max_injuries, pip);
  return el("span.pips", { role: "img", "aria-label": label, title: label }, shown);
}

function emblem(band) {
  return icon(isDown(band) ? "fallen" : (band.arms ?? "unarmed"));
}

export function token(setting, band) {
  const prefix = `${setting.sides[band.side]} `;
  const name = band.name.startsWith(prefix) ? band.name.slice(prefix.length) : band.name;
  const about = [band.name, whereabouts(setting, band), ...band.conditions, band.order];
  return el(
    `.token.${looksOf(band).join(".")}`,
    { "data-target": band.target, title: about.filter(Boolean).join("; ") },
    emblem(band),
    el("span.name", {}, name),
    el("span.initials", {}, [...name].slice(0, 2).join(""), name.match(/ (\d+)$/)?.[1]),
    band.count > 1 ? el("b", {}, `×${band.count}`) : health(band),
    marks(band),
  );
}

function whereabouts(setting, band) {
  const zone = setting.zones[band.zone].name;
  if (band.fate === "expected") return `${band.conditions[0]}: ${zone}`;
  if (band.fate !== "standing") return `${band.fate}, ${zone}`;
  if (band.last_seen === null) return zone;
  return band.last_seen ? `last seen: ${zone}, turn ${band.last_seen}` : `began: ${zone}`;
}

export function gearChips(setting, items) {
  return groupedBy(items, String).map((copies) => {
    const [kind, note] = copies[0];
    const count = copies.length > 1 && ` ×${copies.length}`;
    const name = note.includes("used up") ? "span.gear.spent" : "span.gear";
    return el(name, { title: setting.gear[kind] }, kind, count, note && el("small", {}, ` ${note}`));
  });
}

function conditionChip(setting, condition) {
  const [, meaning] = Object.entries(setting.conditions).find(([key]) => condition.startsWith(key)) ?? [];
  return el(condition.startsWith("spotted") ? "span.condition.spotted" : "span.condition", { title: meaning }, condition);
}

function entry(setting, band) {
  const figures = [
    whereabouts(setting, band),
    band.defence !== null && `defence ${band.defence}`,
    band.energy !== null && !band.trooper && `energy ${band.energy}`,
  ];
  return el(
    `li.member.${looksOf(band).join(".")}`,
    { "data-target": band.target },
    el(
      ".title",
      {},
      el("b", {}, band.name, band.count > 1 && ` ×${band.count}`),
      health(band),
      el("small", {}, figures.filter(Boolean).join(" · ")),
    ),
    el(
      ".chips",
      {},
      band.conditions.map((condition) => conditionChip(setting, condition)),
      band.fate === "standing" && gearChips(setting, band.gear),
    ),
    band.order && el(".order", {}, band.order),
  );
}

export function roster(setting, scene, bands) {
  const column = (objective, side) => {
    const members = bands.filter((band) => band.side === side);
    members.sort((a, b) => (a.fate !== "standing") - (b.fate !== "standing"));
    return el(
      `section.side-${side}`,
      {},
      el("p.aim", {}, icon("flag"), objective, " ", scene.progress?.[side]),
      el("ul", {}, members.map((band) => entry(setting, band))),
    );
  };
  return el(".roster", {}, setting.objectives.map(column));
}
