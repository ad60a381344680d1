// The duel's table, with the viewer's side nearest.

import { cardBack, cardFace, fencer } from "./cards.js";
import { el, percent, times, whose } from "./dom.js";
import { icon } from "./icons.js";

const RANGES = ["long", "medium", "short", "melee"];

export function drawDuel(setting, scene, viewer) {
  const near = viewer === 1 ? 1 : 0;
  const far = 1 - near;
  const centre =
    scene.distance === "melee"
      ? [lastExchange(setting, scene), calledLines(setting, scene), deck(scene)]
      : rangeTrack(scene);
  return el(
    ".duel",
    {},
    plate(setting, scene, far),
    hand(setting, scene, far, "far"),
    heldOrLaid(setting, scene.fighters[far]),
    el(".centre", {}, centre),
    hand(setting, scene, near, "near"),
    plate(setting, scene, near),
  );
}

function plate(setting, scene, side) {
  const fighter = scene.fighters[side];
  const badges = [
    fighter.initiative && el("span.badge.initiative", {}, icon("rapier"), "Initiative"),
    fighter.disarmed && el("span.badge.warning", {}, "Disarmed"),
    fighter.loaded && el("span.badge", {}, "Loaded"),
    fighter.members > 1 && el("span.badge", {}, `${fighter.members} standing`),
  ];
  const gear = setting.gear[side].at(-fighter.members);
  return el(
    `.plate.side-${side}`,
    {},
    el(".who", {}, el("b", {}, setting.sides[side]), badges, el("small", {}, gear)),
    gauge("health", "Hit points", fighter.hit_points, fighter.full_hit_points),
    gauge("fatigue", "Fatigue", fighter.played, fighter.fatigue),
    gauge("held", "Hand", fighter.hand_size, fighter.max_hand),
  );
}

function gauge(name, label, amount, most) {
  return el(
    `.gauge.${name}`,
    { "--share": percent(Math.min(1, amount / most)) },
    el("small", {}, label),
    el("b", {}, `${amount}/${most}`),
    el("i"),
  );
}

function hand(setting, scene, side, place) {
  const fighter = scene.fighters[side];
  const cards = [
    ...fighter.hand.map((kind) => cardFace(setting, kind, `card:${side}:${kind}`)),
    ...times(fighter.hand_size - fighter.hand.length, cardBack),
  ];
  return el(`.hand.${place}`, {}, cards.map((card) => el(".slot", {}, card)));
}

function heldOrLaid(setting, fighter) {
  const names = (fighter.held_or_laid ?? []).map((kind) => setting.cards[kind].name);
  return names.length > 0 && el("small.either", {}, `In that hand, or face down: ${names.join(", ")}`);
}

function calledLines(setting, scene) {
  const blows = scene.fighters.flatMap((fighter, side) => {
    if (!fighter.called) return [];
    const card = fighter.table === null ? cardBack() : cardFace(setting, fighter.table);
    const kind = fighter.initiative ? "attack" : "stop-hit";
    const call = el(
      ".call",
      {},
      fencer(fighter.called),
      el("b", {}, fighter.called),
      el("small", {}, `${whose(setting.sides[side])} ${kind}`),
    );
    return el(".blow", {}, card, call);
  });
  return el(".blows", {}, blows.length ? blows : el(".idle", {}, fencer(), scene.heading));
}

function lastExchange(setting, { exchange }) {
  if (!exchange) return el(".exchange");
  const { striker, blow, guard, verdict } = exchange;
  const played = (side, kind) =>
    el(
      `.side-${side}`,
      {},
      kind === null ? el(".card.missing", {}, "No defence") : cardFace(setting, kind),
      el("small", {}, setting.sides[side]),
    );
  const isHarm = verdict.endsWith("damage");
  return el(
    ".exchange",
    {},
    el("small", {}, "Last exchange"),
    el(".pair", {}, played(striker, blow), icon("forward"), played(1 - striker, guard)),
    el(isHarm ? "b.verdict.harm" : "b.verdict", {}, verdict),
  );
}

function deck(scene) {
  const pile = scene.deck ? cardBack() : el(".card.missing");
  return el(".deck", {}, pile, el("small", {}, `Deck: ${scene.deck}`));
}

function rangeTrack(scene) {
  const band = (range) => el(range === scene.distance ? "span.now" : "span", {}, range);
  return el(".ranges", {}, el("small", {}, "Range"), el("div", {}, RANGES.map(band)));
}
