// What the playground shows of an answer: for each setting a scene, four figures and a sentence.
import { budgetFigure, describeBudget, stopsOf } from "../scenes/budget.js";
import { fill, html, unbroken } from "../../web/dom.js";
import { player } from "../scenes/player.js";
/** @import { Scene } from "../scenes/budget.js" */
/** @import { Texts } from "./form.js" */

/**
 * @typedef {object} View As in answers.py. The first is the reader's, and a second is pinned.
 * @property {Texts} fields
 * @property {string} description
 * @property {Texts} figures
 * @property {string} sentence
 * @property {string} method
 * @property {Texts} copies
 * @property {Scene} [scene]
 * @property {string[]} [cautions]
 * @property {{ title: string, address: string }} [section]
 *
 * @typedef {{ link: string, views: View[], more: boolean }} Answer
 */

const NAMES = ["Now", "Pinned"];
const KEY = { runs: "runs", waits: "waits", throttled: "throttled", idle: "idle" };

/** @param {string} root The book's address, or nothing in a notebook. */
export function results(root) {
  const stage = html("div", { class: "cfs-stage" });
  const controls = player(stage);
  const figures = NAMES.map(() => budgetFigure(controls.seek));
  const findings = html("div", { class: "cfs-findings" });
  const method = html("p");
  const error = html(
    "details",
    { class: "cfs-more" },
    html("summary", {}, "How accurate is this?"),
    method,
  );
  const marks = Object.entries(KEY).map(([look, word]) => html("b", { class: `is-${look}` }, word));
  const key = html("p", { class: "cfs-key", "aria-hidden": "true" }, ...marks);

  /** @param {string} words @param {string} address */
  const pointer = (words, address) => (root ? html("a", { href: root + address }, words) : words);
  /** @param {View[]} views @param {number} index */
  const tag = (views, index) => views.length > 1 && html("b", { class: "cfs-tag" }, NAMES[index]);

  /** @param {View[]} views @param {Scene[]} scenes */
  function showScenes(views, scenes) {
    const parts = views.flatMap((view, i) => [
      html("p", { class: "cfs-caption" }, tag(views, i), unbroken(view.description)),
      figures[i].element,
    ]);
    fill(stage, ...parts, key);
    scenes.forEach((scene, i) => figures[i].load(scene, views[i].description));
    const name = (/** @type {number} */ i) => (i ? ` ${NAMES[i]}, at ` : "");
    controls.load({
      length: scenes[0].length,
      stops: scenes.flatMap(stopsOf).sort((a, b) => a - b),
      rest: scenes[0].restAt,
      describe: (time) => scenes.map((scene, i) => name(i) + describeBudget(scene, time)).join(""),
      show: (time, playing) => scenes.forEach((_, i) => figures[i].show(time, playing)),
    });
  }

  /** @param {View} view @param {number} index @param {View[]} views */
  function finding({ figures, sentence, section, cautions = [] }, index, views) {
    const tiles = Object.entries(figures).map(([name, value]) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, value)),
    );
    const link = section && pointer(section.title, section.address);
    return html(
      "div",
      { class: "cfs-finding" },
      tag(views, index),
      html("dl", { class: "cfs-figures" }, ...tiles),
      html("p", { class: "cfs-sentence" }, unbroken(sentence), " ", link),
      cautions.length > 0 && html("p", { class: "cfs-note" }, unbroken(cautions.join(" "))),
    );
  }

  /** @param {Answer} answer */
  function show({ views }) {
    const scenes = views.flatMap((view) => (view.scene ? [view.scene] : []));
    if (scenes.length) showScenes(views, scenes);
    fill(findings, ...views.map(finding));
    const more = root && pointer("See all the errors.", "book/accuracy.html");
    fill(method, views[0].method, " ", more);
  }

  return { stage, player: controls.element, findings, error, show };
}
