// A replay's steps as one viewer knows them. Each scene is stored as a change to the one before.

import { EVERYTHING } from "./dom.js";

function patched(old, patch) {
  const isTable = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
  if (!isTable(patch) || !(isTable(old) || Array.isArray(old))) return patch;
  const changed = Array.isArray(old) ? [...old] : { ...old };
  for (const [key, change] of Object.entries(patch)) changed[key] = patched(old[key], change);
  return changed;
}

export function framesOf(replay, viewer) {
  const known = (byViewer) => byViewer[viewer] ?? byViewer[EVERYTHING];
  let scene = null;
  return replay.steps.map((step) => {
    scene = patched(scene, known(step.changes));
    const moves = step.moves
      .map(([side, who, text, target]) => ({ side, who, text, target }))
      .filter(({ side }) => viewer === side || viewer === EVERYTHING);
    return { scene, moves, told: known(step.told) };
  });
}
