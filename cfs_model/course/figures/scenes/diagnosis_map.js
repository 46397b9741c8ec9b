// The diagnosis map, from the data of scenes/diagnosis_map.py: threads inside a container, inside a
// pod, inside a node.
import { button, fill, html, set, unbroken } from "../../web/dom.js";
import { reportOf } from "../../web/report.js";
/** @import { Picture, Stage } from "./scene.js" */

/**
 * @typedef {{ key: string, number: number, cause: string, look: string, fix: string }} Layer
 * @typedef {{ state?: string, reading: string, meaning?: string }} Sign
 *
 * @typedef {object} Lit
 * @property {Layer[]} layers
 * @property {Record<string, Sign>} signs
 * @property {string} sentence
 * @property {string} [advice] For a dashboard's numbers: the predictions, and what to change.
 * @property {string | null} [playground] The setting that is closest to those numbers.
 */

/**
 * @param {Layer[]} layers From the outside in.
 * @param {(key: string) => void} [blame] If given, each cause is a button.
 */
function diagnosisMap(layers, blame) {
  const parts = layers.map((layer) => {
    const title = [html("span", { class: "cfs-number" }, String(layer.number)), layer.cause];
    const name = fill(blame ? button("", () => blame(layer.key)) : html("b"), ...title);
    const [state, text] = [html("span", { class: "cfs-state" }), html("div")];
    const head = html("div", { class: "cfs-cause" }, name, state);
    const [tab, pulse] = [
      html("span", { class: "cfs-tab" }, layer.key),
      html("i", { class: "cfs-pulse" }),
    ];
    const box = html(
      "div",
      { class: `cfs-layer is-${layer.key}` },
      tab,
      head,
      text,
      !blame && pulse,
    );
    return { layer, name, state, text, box };
  });
  parts.slice(1).forEach((part, outer) => parts[outer].box.append(part.box));

  /** @param {Record<string, Sign>} [signs] @param {string} [blamed] */
  function light(signs, blamed) {
    for (const { layer, name, state, text, box } of parts) {
      const sign = signs?.[layer.key];
      const isSuspect = sign?.state === "likely" || sign?.state === "possible";
      const fix = (!sign || isSuspect) && html("p", {}, html("b", {}, "Fix: "), layer.fix);
      const meaning =
        !blame && sign?.meaning && html("p", { class: "cfs-note" }, unbroken(sign.meaning));
      fill(text, html("p", {}, unbroken(sign?.reading ?? layer.look)), fix, meaning);
      state.textContent = sign?.state ?? "";
      set(box, { "data-state": sign?.state });
      if (blame) set(name, { "aria-pressed": String(layer.key === blamed) });
    }
  }
  return { element: html("div", { class: "cfs-map" }, parts[0].box), light };
}

/**
 * The map for a reader's own counters.
 * @param {Lit} found @param {string} report @param {string} root The book's address, if any.
 */
export function litMap({ layers, signs, sentence, advice, playground }, report, root) {
  const map = diagnosisMap(layers);
  map.light(signs);
  /** @param {string} address @param {string} words */
  const link = (address, words) =>
    root && html("p", {}, html("a", { href: root + address }, words));
  const summary = html("summary", {}, "The counters, in detail");
  return html(
    "div",
    {},
    html("p", { class: "cfs-heading" }, sentence),
    advice && reportOf(advice),
    playground &&
      link(
        `book/playground.html#${playground}`,
        "Open the closest simulated service in the playground",
      ),
    map.element,
    link("notebooks/12_diagnosis.html#four-causes", "How to fix each cause, and confirm the fix"),
    !advice && html("details", { class: "cfs-more" }, summary, reportOf(report)),
  );
}

/** @param {Stage} stage @returns {Picture} */
export function mapPicture(stage) {
  /** @type {{ layers: Layer[], services?: string[] }} */
  const { layers, services } = stage.scene.shared;
  let service = "";
  const map = diagnosisMap(layers, services && ((key) => stage.go(`${service} ${key}`)));
  const tabs = (services ?? []).map((name) =>
    button(name, () => stage.go(name), { "aria-label": `Service ${name}` }),
  );
  const reveal = button("Just show me", () => stage.go(`${service} shown`), { class: "cfs-skip" });
  const row = services && html("div", { class: "cfs-row cfs-services" }, ...tabs, reveal);

  /** @param {{ service: string, signs?: Record<string, Sign>, blamed?: string }} frame */
  function show(frame) {
    service = frame.service;
    map.light(frame.signs, frame.blamed);
    for (const tab of tabs) set(tab, { "aria-pressed": String(tab.textContent === service) });
  }
  return { element: html("div", {}, row, map.element), show };
}
