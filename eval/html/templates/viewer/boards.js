// What playing and watching both show: a game's board, its story and its guide.

import { el } from "./dom.js";
import { drawDuel } from "./duel.js";
import { drawSkirmish } from "./skirmish.js";

const BOARDS = { duel: drawDuel, skirmish: drawSkirmish };

/** Redraw the board inside `holder`, keeping a wide map scrolled to where it was. */
export function showBoard(holder, family, setting, scene, viewer) {
  const scrolled = holder.querySelector(".scroller")?.scrollLeft ?? 0;
  holder.replaceChildren(BOARDS[family](setting, scene, viewer));
  holder.querySelector(".scroller")?.scrollTo(scrolled, 0);
}

/** Lines from number `firstNew` on are marked as news, and scrolled into view. */
export function showStory(list, lines, firstNew) {
  const entry = ([tone, text], index) => {
    if (tone === "detail") return [];
    const [nextTone, detail] = lines[index + 1] ?? [];
    const content = nextTone === "detail" ? el("details", {}, el("summary", {}, text), el("small", {}, detail)) : text;
    return el(`li.${tone}.${index < firstNew ? "old" : "new"}`, {}, content);
  };
  list.replaceChildren(...lines.flatMap(entry));
  const news = list.querySelector(".new");
  const isOver = lines.at(-1)?.[0] === "end";
  list.scrollTop = news && !isOver ? news.offsetTop - list.clientHeight / 20 : list.scrollHeight;
}

export function guideOf(setting) {
  const entries = setting.guide.map(([topic, text]) => [el("dt", {}, topic), el("dd", {}, text)]);
  return el("dl.guide", {}, entries);
}
