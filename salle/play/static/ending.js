// After a game: its result, and the moves that cost most.

import { el, percent, setChildren } from "../viewer/dom.js";
import { request } from "./api.js";

function verdictOf({ score, opponent }) {
  if (score === 0.5) return "A draw";
  return score > 0.5 ? "You win" : `${opponent} wins`;
}

export function endingPanel(state, deeds) {
  const review = el(".review", { "aria-busy": true }, el("p", {}, "Weighing your moves. The first review compiles some code, which takes up to half a minute."));
  request("review")
    .then((moves) => setChildren(review, costlyMoves(moves, deeds)))
    .catch((error) => setChildren(review, error.message))
    .finally(() => review.removeAttribute("aria-busy"));
  const download = (file, label) => el("a.button", { href: `api/${file}`, download: true }, label);
  return [
    el(
      ".asking",
      {},
      el("h2.result", { tabindex: -1 }, verdictOf(state), el("small", {}, ` You score ${percent(state.score)}.`)),
      el(
        ".tools",
        {},
        el("button.primary", { onclick: deeds.setUp }, "Play again"),
        el("button", { onclick: () => deeds.watch(0) }, "Watch the replay"),
        download("replay.json", "Save replay"),
        download("replay.html", "Save as a page"),
      ),
      state.saved && el("small", {}, `Saved as ${state.saved}`),
    ),
    el(".options", {}, el("h3", {}, "The moves that cost most"), review),
  ];
}

function costlyMoves(moves, deeds) {
  const entry = (move) =>
    el(
      "button.option.costly",
      { title: `Between ${percent(move.low)} and ${percent(move.high)}`, onclick: () => deeds.watch(move.decision) },
      el("b", {}, move.when, move.who !== "You" && `, ${move.who}`, `: ${move.played}`),
      el("span.odds", {}, `−${percent(move.cost)}`),
      el("small", {}, `Better: ${move.better}`),
    );
  if (!moves.length) return el("p", {}, "None of your moves clearly cost you anything.");
  return [moves.map(entry), el("small.odds-meaning", {}, "Score lost, going by what you knew. Pick one to see it.")];
}
