// The question being asked: its options, its hint, and their marks on the board.

import { el, groupedBy, partsFor, percent, times } from "../viewer/dom.js";
import { once } from "./api.js";

const NUMBER_KEYS = 9;

export function questionPanel(state, hint, deeds) {
  const { question } = state;
  const options = question.options.map((option, index) => ({ ...option, index }));
  const group = (members) => [
    members[0].group && el("h3", {}, members[0].group),
    members.map((option) => optionButton(option, hint, deeds)),
  ];
  return [
    el(".asking", {}, el("h2", { tabindex: -1 }, question.prompt), tools(state, deeds), groupSize(question, deeds)),
    el(
      ".options",
      {},
      hint && hintBox(hint, deeds),
      groupedBy(options, (option) => option.group).map(group),
      question.orders.length > 0 && el("ul.orders", {}, question.orders.map(givenOrder)),
      options.some((option) => option.odds !== null) && el("small.odds-meaning", {}, question.odds_meaning),
    ),
  ];
}

function givenOrder({ who, text, warning }) {
  return el("li", {}, el("b", {}, `${who}: `), text, warning && el("small.warning", {}, warning));
}

function oddsOf(option) {
  return el("span.odds", {}, option.is_estimate && "~", percent(option.odds));
}

function tools({ question, adviser }, deeds) {
  const tool = (key, label, title, deed) =>
    el("button", { title, "data-key": key, onclick: once(deed) }, label, el("kbd", {}, key.toUpperCase()));
  const others = question.waiting.filter(([seat]) => seat !== question.seat && !question.fellows.includes(seat));
  const [following] = others.find(([seat]) => seat > question.seat) ?? others[0] ?? [];
  return el(
    ".tools",
    {},
    !question.orders.length && tool("h", "Hint", `See what ${adviser} would do`, deeds.hint),
    question.can_undo && tool("b", "Back", "Take back the last choice", deeds.undo),
    others.length > 0 && tool("n", "Next", "Give another character its order first", () => deeds.select(following)),
    question.waiting.length > 1 &&
      tool("a", "Auto", `Let ${adviser} give the ${question.waiting.length} orders that remain`, deeds.delegate),
  );
}

function groupSize({ fellows, count: chosen }, deeds) {
  if (!fellows.length) return null;
  const all = fellows.length + 1;
  const size = (count) => el("option", { value: count, selected: count === chosen }, count === all ? `all ${all}` : `${count} of ${all}`);
  const onchange = (event) => deeds.gather(Number(event.target.value));
  const sizes = el("select", { id: "group-size", onchange }, times(all, (fewer) => size(all - fewer)));
  return el("label.group-size", {}, "Give this order to ", sizes, " who are alike");
}

function optionButton(option, hint, deeds) {
  const key = option.index < NUMBER_KEYS ? option.index + 1 : null;
  const leaning = hint?.probabilities[option.index] ?? 0;
  const point = (isOn) => () => deeds.point(option.target, isOn);
  const attributes = {
    "data-key": key,
    "--leaning": percent(leaning),
    onclick: once(() => deeds.play(option.actions)),
    onpointerenter: point(true),
    onpointerleave: point(false),
    onfocus: point(true),
    onblur: point(false),
  };
  return el(
    option.actions.length ? "button.option" : "button.option.confirm",
    attributes,
    el("kbd", {}, key),
    el("b", {}, option.label),
    option.odds !== null && oddsOf(option),
    option.warning && el("small.warning", {}, option.warning),
    el("small", {}, option.detail, leaning >= 0.005 && el("em", {}, ` ${hint.adviser}: ${percent(leaning)}`)),
  );
}

function hintBox(hint, deeds) {
  const suggestion = ({ actions, text, probability }) =>
    el(
      "button.suggestion",
      { title: "Play this", onclick: once(() => deeds.play(actions)) },
      probability !== null && el("b", {}, percent(probability)),
      text,
    );
  return el(
    ".hint",
    { role: "status" },
    el("p", {}, "Your estimated score is ", el("b", {}, percent(hint.score)), `. Here ${hint.adviser} would:`),
    hint.moves.map(suggestion),
  );
}

/** Sideways only, on a map that is wider than the screen. */
function bringIntoView(token) {
  const scroller = token?.closest(".scroller");
  if (!scroller) return;
  const [inner, outer] = [token, scroller].map((part) => part.getBoundingClientRect());
  if (inner.left < outer.left || inner.right > outer.right) {
    scroller.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
  }
}

/** Make the cards, zones and characters that stand for an option clickable. */
export function markBoard(board, { question }, deeds) {
  const mark = (target, change) => partsFor(board, target).forEach(change);
  for (const [target, note] of Object.entries(question.notes)) {
    mark(target, (part) => {
      if (part.matches(".member") && !part.querySelector(".remark")) part.append(el("small.remark", {}, note));
    });
  }
  // Only the zone itself stands for going there.
  for (const part of board.querySelectorAll(".token, .feature[data-target]")) {
    part.onclick = (event) => event.stopPropagation();
  }
  for (const [seat] of question.waiting) {
    mark(`character:${seat}`, (part) => {
      part.classList.add("waiting");
      part.onclick = once(() => deeds.select(seat));
    });
  }
  if (!question.orders.length) mark(`character:${question.seat}`, (part) => part.classList.add("asked"));
  bringIntoView(board.querySelector(".token.asked"));
  for (const option of question.options.filter(({ target }) => target)) {
    mark(option.target, (part) => {
      if (part.classList.contains("offered")) return;
      part.classList.add("offered");
      part.title = `${option.label}. ${option.warning} ${option.detail}`;
      part.onclick = once(() => deeds.play(option.actions));
      if (option.odds !== null && !part.matches(".member")) part.append(oddsOf(option));
    });
  }
}
