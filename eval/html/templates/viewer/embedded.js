// Turns each embedded transcript into a viewer, in a shadow DOM so that no styles cross.

import { el } from "./dom.js";
import { Viewer } from "./viewer.js";

for (const host of document.querySelectorAll(".salle-replay")) {
  const replay = JSON.parse(host.querySelector("script").textContent);
  const viewer = new Viewer(replay, Number(host.dataset.viewer), Number(host.dataset.start));
  const style = document.getElementById("salle-viewer-style").content.cloneNode(true);
  host.attachShadow({ mode: "open" }).append(style, viewer.element, el(".printed", {}, el("slot")));
  viewer.draw();
  if ("salleKeys" in document.body.dataset) {
    document.addEventListener("keydown", (event) => viewer.press(event));
  }
}
