// Line drawings on a grid of 24 by 24.

import { svg } from "./dom.js";

const ICONS = {
  rapier: "M21 3 8 16M5 13q0 6 6 6M5 13l6 6M8 16l-4.5 4.5",
  rose: "M12 14c-4 0-6-3-6-7l3 1.5L12 3l3 5.5L18 7c0 4-2 7-6 7zM12 14v8M12 20q1-4 6-4-1 4-6 4",
  shield: "M12 3l7 3v6c0 4-3 7-7 9-4-2-7-5-7-9V6z",
  star: "M12 3l2.6 6 6.4.6-4.8 4.3 1.4 6.4L12 17l-5.6 3.3 1.4-6.4L3 9.6 9.4 9z",
  dodge: "M3 8h11a3 3 0 1 0-3-3M3 12h16a3 3 0 1 1-3 3M3 16h7a2.5 2.5 0 1 1-2.5 2.5",
  eye: "M2 12q10-13 20 0-10 13-20 0zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
  leave: "M10 4H5v16h5M10 12h11M17 8l4 4-4 4",
  melee: "M20 4v4L10 18l-4-4L16 4zM4 12l8 8M8 16l-4 4",
  ranged: "M5 3q17-1 16 16zM4 20 17 7M4 16v4h4",
  unarmed: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M5 21q0-6 7-6t7 6",
  fallen: "M6 6l12 12M18 6 6 18",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M19 19l-1.5-1.5M5 19l1.5-1.5M19 5l-1.5 1.5",
  moon: "M20 14A8.5 8.5 0 1 1 10 4a7 7 0 0 0 10 10z",
  height: "M2 20 9 7l4 7 3-4 6 10z",
  hazard: "M12 3 2 20h20zM12 10v4M12 17v.2",
  flag: "M5 22V3M5 4h14l-4 4.5 4 4.5H5",
  door: "M6 21V3h12v18M3 21h18M14 12v1",
  wall: "M3 5h18v14H3zM3 12h18M9 5v7M15 12v7",
  climb: "M8 2v20M16 2v20M8 7h8M8 12h8M8 17h8",
  drop: "M12 3v17M6 14l6 6 6-6",
  gap: "M2 19h5M17 19h5M6 15q6-14 12 0",
  bell: "M4 17h16c-3-3-1-13-8-13S7 14 4 17zM10 21h4",
  item: "M4 8l8-4 8 4v9l-8 4-8-4zM4 8l8 4 8-4M12 12v9",
  first: "M6 5v14M19 5l-9 7 9 7z",
  back: "M15 5l-7 7 7 7",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  forward: "M9 5l7 7-7 7",
  last: "M18 5v14M5 5l9 7-9 7z",
};

export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] ?? "" }));
}
