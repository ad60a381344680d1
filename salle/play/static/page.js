// The play page. The server holds the game; this shows its latest answer and sends commands.

import { showBoard, showStory } from "../viewer/boards.js";
import { partsFor, setChildren } from "../viewer/dom.js";
import { Viewer } from "../viewer/viewer.js";
import { request } from "./api.js";
import { markBoard, questionPanel } from "./choices.js";
import { showGuide, showSetup } from "./dialogs.js";
import { endingPanel } from "./ending.js";

const byId = (id) => document.getElementById(id);

let state = null;
let viewer = null;

const PATIENCE_MS = 400;

const deeds = {
  play: (actions) => send("move", { actions, count: state.question.count }, `Waiting for ${state.opponent} to choose…`),
  gather: (count) => send("gather", { count }, "Working out the odds…"),
  undo: () => send("undo"),
  select: (seat) => send("select", { seat }),
  delegate: () => send("delegate", {}, `Waiting for ${state.adviser} to give the orders…`),
  hint: () => attempt(async () => showChoices(await request("hint", { stamp: state.stamp })), `Asking ${state.adviser}…`),
  point: (target, isOn) => partsFor(byId("board"), target).forEach((part) => part.classList.toggle("lifted", isOn)),
  setUp: () =>
    showSetup(state, (settings) =>
      send("new", settings, `Getting ${settings.opponent} ready. Its first game compiles some code, which can take a minute.`),
    ),
  watch: (decision) =>
    attempt(async () => {
      showReplay(new Viewer(await request("replay.json"), state.side, decision));
      history.pushState("replay", ""); // so that the browser's Back leads to the result
    }, "Making the replay…"),
};

function send(path, command, wait) {
  return attempt(async () => show(await request(path, { ...command, stamp: state.stamp })), wait);
}

/** One request at a time, with a word on any that is slow. If another tab has played, this one catches up. */
async function attempt(work, wait = "Working out the choices…") {
  if (document.body.ariaBusy) return;
  document.body.ariaBusy = "true";
  const timer = setTimeout(() => (byId("waiting").textContent = wait), PATIENCE_MS);
  try {
    await work();
    byId("notice").textContent = "";
  } catch (error) {
    byId("notice").textContent = error.message;
    if (error.isStale) show(await request("state"));
  } finally {
    clearTimeout(timer);
    byId("waiting").textContent = "";
    document.body.ariaBusy = null;
  }
}

function show(answer) {
  const hasNews = answer.story.length !== state?.story.length;
  state = answer;
  const { family, setting, scene, side, story, first_new: firstNew } = state;
  document.title = `Salle: ${state.game}`;
  document.body.dataset.stamp = state.stamp;
  const own = setting.sides[side] === "You" ? "you" : `you as ${setting.sides[side]}`;
  byId("matchup").textContent = `${state.game}: ${own} against ${state.opponent}`;
  showReplay(null);
  showBoard(byId("board"), family, setting, scene, side);
  if (state.question) markBoard(byId("board"), state, deeds);
  showChoices(null);
  showStory(byId("story"), story, firstNew);
  if (hasNews) byId("announcer").textContent = story.slice(firstNew).filter(([tone]) => tone !== "detail").map(([, text]) => text).join(" ");
}

function showChoices(hint) {
  setChildren(byId("choices"), state.question ? questionPanel(state, hint, deeds) : endingPanel(state, deeds));
  byId("choices").querySelector("h2").focus({ preventScroll: true });
}

function showReplay(shown) {
  viewer?.pause();
  viewer = shown;
  setChildren(byId("replay"), viewer?.element);
  byId("table").hidden = Boolean(viewer);
  byId("replay").hidden = byId("leave-replay").hidden = !viewer;
  viewer?.draw();
}

function moveFocus(step) {
  const buttons = [...byId("choices").querySelectorAll(".options button")];
  const from = buttons.indexOf(document.activeElement);
  buttons.at(from < 0 ? Math.min(0, step) : (from + step) % buttons.length)?.focus();
}

function press(event) {
  const isTyping = byId("dialog").open || event.target.matches("select");
  if (!state || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
  if (viewer) return event.key === "Escape" ? history.back() : viewer.press(event);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const key = event.key === "Backspace" ? "b" : event.key.toLowerCase();
  const button = [...byId("choices").querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (step && event.target !== byId("story")) moveFocus(step);
  else if (key === "?") showGuide(state);
  else if (button && !event.repeat) button.click();
  else return;
  event.preventDefault();
}

document.addEventListener("keydown", press);
byId("show-guide").onclick = () => showGuide(state);
byId("show-setup").onclick = deeds.setUp;
byId("leave-replay").onclick = () => history.back();
addEventListener("popstate", () => showReplay(null));
await attempt(async () => show(await request("state")), "Setting up. The first game compiles some code.");
if (state?.is_first_move) showGuide(state);
