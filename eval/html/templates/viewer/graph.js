// The score that each side expected, step by step.

import { EVERYTHING, el, percent, svg, whose } from "./dom.js";

/** Points of step and score. With everything shown, both lines give the first side's score. */
function lineOf(replay, side, viewer) {
  const whose = viewer === 1 ? 1 : 0;
  const points = replay.steps.flatMap(({ estimates }, step) => {
    const own = estimates[side];
    return own === null ? [] : [[step, side === whose ? own : 1 - own]];
  });
  if (replay.score !== null) points.push([replay.steps.length - 1, Math.abs(whose - replay.score)]);
  return points;
}

export function scoreGraph(replay, viewer, step, seek) {
  const { sides } = replay.setting;
  const last = Math.max(1, replay.steps.length - 1);
  const lines = (viewer === EVERYTHING ? [0, 1] : [viewer]).map((side) => {
    const points = lineOf(replay, side, viewer);
    return { side, points, now: points.findLast(([at]) => at <= step)?.[1] };
  });
  const onclick = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    seek(Math.round((last * (event.clientX - box.left)) / box.width));
  };
  const stroke = ({ side, points }) =>
    svg("polyline", { class: `side-${side}`, points: points.map(([x, y]) => [x, 1 - y]).join(" ") });
  const key = ({ side, now }) =>
    el(`span.side-${side}`, {}, `${whose(sides[side])} view`, now !== undefined && el("b", {}, percent(now)));
  return el(
    "figure.graph",
    { title: `Estimated by ${replay.judge}. A win scores 100%, and a draw 50%.` },
    el("figcaption", {}, `${whose(sides[viewer === 1 ? 1 : 0])} estimated score`),
    svg(
      "svg",
      { viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none", onclick },
      svg("path", { class: "even", d: `M0 .5H${last}` }),
      lines.map(stroke),
      svg("path", { class: "cursor", d: `M${step} 0V1` }),
    ),
    el(".keys", {}, lines.map(key)),
  );
}
