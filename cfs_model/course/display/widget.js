// Draws a box, drill, scene, prediction or the like in a notebook. widgets.py is the other end.
import { answerField } from "../exercises/answer.js";
import { box } from "../exercises/boxes/box.js";
import { setUpDrill } from "../exercises/drills/drill.js";
import { review } from "../exercises/incidents/review.js";
import { barsFigure, plainStep } from "../exercises/project/step.js";
import { playground } from "../figures/playground/playground.js";
import { guessing } from "../figures/scenes/guess.js";
import { sceneFigure } from "../figures/scenes/scene.js";
import { html } from "../web/dom.js";
import { handIn } from "./hand_in.js";
import { notebookHost } from "./notebook_host.js";
/** @import { Host } from "../web/host.js" */
/** @import { Model } from "./notebook_host.js" */

/** @type {Record<string, (element: HTMLElement, start: any, host: Host) => void>} */
const KINDS = {
  answer: answerField,
  handIn,
  review,
  bars: (element, start) => element.append(barsFigure(start)),
  box,
  step: plainStep,
  drill: setUpDrill,
  playground(element, start, host) {
    const kept = host.store.get(start.key);
    const save = (link = "") =>
      host.store.set(start.key, link === start.ready[0].link ? null : link);
    const { open } = playground(element, start, host, save);
    if (kept) open(kept);
  },
  prediction(element, { question, key }, host) {
    const guess = guessing(question, host.store, key, () => {});
    element.append(guess.element);
    guess.begin();
  },
  scene: (element, start, host) => sceneFigure(element, start, host.store, start.name),
};

/** @param {string} kind */
function elementFor(kind) {
  if (kind === "drill") return html("form", { class: "cfs cfs-card drill", autocomplete: "off" });
  if (kind === "scene")
    return html("figure", { class: "cfs cfs-figure", style: "margin-inline: 0" });
  return html("div", {
    class: ["playground", "prediction"].includes(kind) ? "cfs" : "cfs cfs-card",
  });
}

/** @param {{ model: Model, el: HTMLElement }} view */
export function render({ model, el }) {
  const element = elementFor(model.get("kind"));
  // JupyterLab would take Enter and the arrow keys for itself. It may have the keys that save.
  element.addEventListener("keydown", (/** @type {any} */ event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) event.stopPropagation();
  });
  el.append(element);
  KINDS[model.get("kind")](element, model.get("start"), notebookHost(model, el));
}
