// The guide, and the form for a new game.

import { guideOf } from "../viewer/boards.js";
import { el, setChildren } from "../viewer/dom.js";

const CONTROLS =
  "Click a choice, or whatever is outlined on the board. By keyboard, press its number, or use the " +
  "arrow keys and Enter. Each button shows its key, and ? opens this guide. In the story, " +
  "click a roll to see what made it up.";
const LEVELS = { novice: "a beginner", adept: "a fair player", master: "the best trained" };
const BOTS = { random: "plays anything", tactician: "the best scripted bot", search: "looks ahead; slow to start" };

function openDialog(title, content, onsubmit) {
  const dialog = document.getElementById("dialog");
  setChildren(dialog, el("form", { method: "dialog", onsubmit }, el("h2", {}, title), content));
  dialog.showModal();
  dialog.querySelector(".primary").focus({ preventScroll: true });
  dialog.scrollTop = 0;
}

export function showGuide({ setting, description }) {
  const guide = guideOf({ guide: [...setting.guide, ["Controls", CONTROLS]] });
  openDialog("How to play", [el("p", {}, description), guide, el(".tools", {}, el("button.primary", {}, "Play"))]);
}

export function showSetup(state, start) {
  const described = (name) => [name, LEVELS[name] ?? BOTS[name]].filter(Boolean).join(": ");
  const choice = (value, label, current) => el("option", { value, selected: value === current }, label);
  const opponent = el("select", { name: "opponent" }, state.opponents.map((name) => choice(name, described(name), state.opponent)));
  const side = el("select", { name: "side" }, state.side_names.map((name, index) => choice(index, name, state.side)));
  const cancel = el("button", { type: "button", onclick: (event) => event.target.closest("dialog").close() }, "Cancel");
  const content = [
    el("label", {}, "Opponent", opponent),
    el("label", {}, "Your side", side),
    state.question && el("p", {}, "This gives up the game in progress."),
    el(".tools", {}, el("button.primary", {}, "Start"), cancel),
  ];
  openDialog("New game", content, () => start({ opponent: opponent.value, side: Number(side.value) }));
}
