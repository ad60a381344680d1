// Stepping through a replay.

import { guideOf, showBoard, showStory } from "./boards.js";
import { EVERYTHING, el, groupedBy, partsFor, setChildren } from "./dom.js";
import { scoreGraph } from "./graph.js";
import { icon } from "./icons.js";
import { framesOf } from "./patches.js";

const PACE_MS = 1400;

export class Viewer {
  constructor(replay, viewer = EVERYTHING, decision = 0) {
    this.replay = replay;
    this.last = replay.steps.length - 1;
    this.timer = null;
    this.parts = {
      board: el(".board"),
      graph: el("div"),
      next: el(".next"),
      story: el("ol.story", { tabindex: 0, "aria-label": "What has happened" }),
      count: el("span.count"),
      play: el("button.primary", { onclick: () => this.toggle() }),
      slider: el("input", {
        type: "range",
        max: this.last,
        "aria-label": "Step",
        oninput: (event) => this.seek(Number(event.target.value)),
      }),
      views: [0, 1, EVERYTHING].map((index) =>
        el("button", { onclick: () => this.look(index) }, replay.setting.sides[index] ?? "Everything"),
      ),
    };
    this.element = this.build();
    this.step = this.stepOf(decision);
    this.look(viewer);
  }

  build() {
    const { board, graph, next, story, count, play, slider, views } = this.parts;
    const button = (name, label, step) =>
      el("button", { "aria-label": label, title: label, onclick: () => this.seek(step()) }, icon(name));
    const controls = el(
      ".controls",
      {},
      el(
        ".steps",
        {},
        button("first", "First step", () => 0),
        button("back", "Step back", () => this.step - 1),
        play,
        button("forward", "Step forward", () => this.step + 1),
        button("last", "Last step", () => this.last),
      ),
      el(".scrub", {}, slider, count),
      el(".views", { role: "group", "aria-label": "Point of view" }, views),
    );
    const guide = el("details", {}, el("summary", {}, "How the game works"), guideOf(this.replay.setting));
    return el(
      ".salle.viewer",
      {
        tabindex: 0,
        onkeydown: (event) => this.press(event),
        // Or Space would also press the button that has the focus.
        onkeyup: (event) => event.key === " " && event.target.matches("button") && event.preventDefault(),
      },
      this.replay.note && el("p.note", {}, this.replay.note),
      controls,
      el(".stage", {}, board, el("aside", {}, el(".column", {}, graph, next, story))),
      guide,
    );
  }

  stepOf(decision) {
    return Math.max(0, this.replay.steps.findLastIndex((step) => step.decision <= decision));
  }

  look(viewer) {
    this.viewer = viewer;
    this.frames = framesOf(this.replay, viewer);
    this.draw();
  }

  seek(step) {
    this.step = Math.max(0, Math.min(this.last, step));
    this.pause();
    this.draw();
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
  }

  toggle() {
    if (this.timer) return this.seek(this.step);
    if (this.step === this.last) this.step = 0;
    this.timer = setInterval(() => {
      this.step += 1;
      if (this.step >= this.last) this.seek(this.last);
      else this.draw();
    }, PACE_MS);
    this.draw();
  }

  press(event) {
    const isOnSummary = event.composedPath()[0].matches("summary");
    const deed = {
      ArrowLeft: () => this.seek(this.step - 1),
      ArrowRight: () => this.seek(this.step + 1),
      Home: () => this.seek(0),
      End: () => this.seek(this.last),
      v: () => this.look((this.viewer + 1) % (EVERYTHING + 1)),
      " ": isOnSummary ? undefined : () => this.toggle(),
    }[event.key];
    if (!deed || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    deed();
  }

  draw() {
    const { replay, parts, step, viewer } = this;
    const { scene, moves, told } = this.frames[step];
    showBoard(parts.board, replay.family, replay.setting, scene, viewer);
    for (const { target } of moves) {
      if (target?.startsWith("card")) partsFor(parts.board, target)[0]?.classList.add("lifted");
    }
    setChildren(parts.graph, replay.judge && scoreGraph(replay, viewer, step, (to) => this.seek(to)));
    setChildren(parts.next, this.upcoming(moves));
    const lines = this.frames.slice(0, step + 1).flatMap((frame) => frame.told);
    showStory(parts.story, lines, lines.length - told.length);
    parts.slider.value = step;
    parts.count.textContent = `${step} / ${this.last}`;
    parts.play.replaceChildren(icon(this.timer ? "pause" : "play"));
    parts.play.setAttribute("aria-label", this.timer ? "Pause" : "Play");
    parts.views.forEach((button, index) => button.setAttribute("aria-pressed", index === viewer));
  }

  upcoming(moves) {
    if (this.step === this.last) {
      return el("b", {}, this.replay.score === null ? "The game was not finished." : "The end.");
    }
    if (!moves.length) return el("small", {}, "The other side chooses next.");
    const alike = groupedBy(moves, ({ side, text }) => `${side} ${text}`);
    const entry = ([{ side, who, text }, ...others]) =>
      el(`li.side-${side}`, {}, el("b", {}, who, others.length > 0 && ` and ${others.length} more`, ":"), ` ${text}`);
    return [el("small", {}, "Chosen next"), el("ul", {}, alike.map(entry))];
  }
}
