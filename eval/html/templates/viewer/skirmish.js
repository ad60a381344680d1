// The skirmish's map. Places are in cells, counted from the centre of the top left one.

import { bandsOf, gearChips, roster, token } from "./cast.js";
import { el, svg } from "./dom.js";
import { icon } from "./icons.js";

const WAYS = { door: "door", wall: "wall", climb: "climb", drop: "drop", below: "drop", gap: "gap" };

export function drawSkirmish(setting, scene) {
  const bands = bandsOf(setting, scene);
  const [columns, rows] = [0, 1].map((axis) => 1 + Math.max(...setting.zones.map(({ at }) => at[axis])));
  const map = el(
    ".map",
    { "--columns": columns, "--rows": rows },
    svg(
      "svg",
      { class: "ways", viewBox: `-0.5 -0.5 ${columns} ${rows}`, preserveAspectRatio: "none" },
      setting.links.map((link) => way(setting, link)),
    ),
    setting.zones.map((_, index) => zoneBox(setting, scene, index, bands)),
    setting.links.filter((link) => link.kind in WAYS).map((link) => signpost(setting, scene, link)),
  );
  const ground = el(".ground", {}, el(".turn", {}, scene.heading), el(".scroller", {}, map));
  return el(".skirmish", {}, ground, roster(setting, scene, bands));
}

function placed([x, y]) {
  return { "--x": x, "--y": y };
}

function way(setting, link) {
  const [first, second] = link.zones.map((zone) => setting.zones[zone].at);
  const points = [first, ...link.path.slice(1, -1), second].join(" ");
  return svg("polyline", { class: link.blocks_sight ? `${link.kind} blind` : link.kind, points });
}

function signpost(setting, scene, link) {
  const middle = Math.floor(link.path.length / 2);
  const at = [0, 1].map((axis) => (link.path[middle - 1][axis] + link.path[middle][axis]) / 2);
  const state = scene.barriers[link.barrier];
  const kind = link.kind === "below" ? "fall" : link.kind;
  const [upper, lower] = link.zones.map((zone) => setting.zones[zone].name);
  const about = link.height ? `${kind} of ${link.height}, from the ${upper} down to the ${lower}` : kind;
  const attributes = {
    ...placed(at),
    title: [link.name, about, state && wear(setting, scene, link.barrier)].filter(Boolean).join(": "),
    "data-target": state && `barrier:${link.barrier}`,
  };
  const isDamaged = state?.damage > 0 && !state.broken;
  const damage = isDamaged && el("b", {}, `${state.damage}/${setting.barriers[link.barrier].max_injuries}`);
  const label = el("span", {}, state?.broken ? "broken" : state?.open ? "open" : (link.name ?? kind));
  return el(`.signpost.${link.kind}.${state?.broken || state?.open ? "broken" : ""}`, attributes, icon(WAYS[link.kind]), label, damage);
}

function wear(setting, scene, barrier) {
  const { broken, open, damage } = scene.barriers[barrier];
  if (broken || open) return broken ? "broken" : "open";
  return damage ? `${damage} of ${setting.barriers[barrier].max_injuries} damage` : "";
}

function zoneBox(setting, scene, index, bands) {
  const { seen, items, light } = scene.zones[index];
  const zone = { ...setting.zones[index], light: light ?? setting.zones[index].light };
  const attributes = {
    ...placed(zone.at),
    "--light": zone.light,
    "--height": Math.min(zone.height, 3),
    "data-target": `zone:${index}`,
    "data-terrain": zone.terrain,
  };
  return el(
    seen ? ".zone" : ".zone.fogged",
    attributes,
    el(".title", {}, el("b", { title: zone.name }, zone.name), signs(zone)),
    el(".tokens", {}, bands.filter((band) => band.zone === index).map((band) => token(setting, band))),
    el(".chips", {}, features(setting, scene, index), gearChips(setting, items)),
  );
}

function signs({ light, height }) {
  const sign = (name, amount, title) => el("span.sign", { title }, icon(name), amount);
  return [
    height > 0 && sign("height", height, `${height} above the ground`),
    light > 0 && sign("sun", `+${light}`, `Light +${light}: harder to hide in`),
    light < 0 && sign("moon", light, `Light ${light}: easier to hide in`),
  ];
}

function features(setting, scene, index) {
  const zone = setting.zones[index];
  const { seen } = scene.zones[index];
  const objects = setting.barriers.map((barrier, at) => {
    if (String(barrier.zones) !== String(index)) return null;
    const name = [barrier.name, wear(setting, scene, at)].filter(Boolean).join(": ");
    return el("span.feature", { "data-target": `barrier:${at}` }, icon(barrier.bell ? "bell" : "item"), name);
  });
  const bars = (side) => `Off limits to ${setting.sides[side]}: being seen here raises the alarm`;
  return [
    zone.goal_of.map((side) => el(`span.feature.goal.side-${side}`, {}, icon("flag"), "goal")),
    zone.hazards.map((hazard) => el("span.feature.hazard", {}, icon("hazard"), hazard)),
    zone.terrain !== "floor" && el("span.feature", {}, zone.terrain),
    zone.off_limits_to.map((side) => el("span.feature", { title: bars(side) }, "off limits")),
    zone.armour_off_limits && el("span.feature", { title: "Armour that is seen here raises the alarm" }, "no armour"),
    !seen && zone.prizes.map((prize) => el("span.feature.prize", {}, icon("star"), `${prize} began here`)),
    objects,
  ];
}
