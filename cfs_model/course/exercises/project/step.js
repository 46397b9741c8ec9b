// A step of chapter 20: the check's reply, and the picture that the learner's own code gave.
import { asker } from "../../web/asking.js";
import { choice, slider } from "../../web/controls.js";
import { button, fill, html, set, unbroken } from "../../web/dom.js";
import { messageOf } from "../../web/host.js";
/** @import { Control } from "../../web/controls.js" */
/** @import { Host } from "../../web/host.js" */

/**
 * @typedef {{ start: number, end: number, kind: string, height: number, label: string }} Bar
 * @typedef {{ rows: [string, Bar[]][], most: number, step: number, unit: string, key?: string[],
 *   sentence: string }} Bars As in experiments.py.
 * @typedef {{ passed?: boolean, reply: string, printed?: string, picture?: Bars | null,
 *   table?: string[][] }} Found
 * @typedef {{ key: string, call: string, args: object, needs: string[], borrow: string,
 *   controls: Control[], stub: string, found: Found }} Step As in display/project.py.
 */

/** @param {Bars} picture */
export function barsFigure({ rows, most, step, unit, key = [], sentence }) {
  const percent = (/** @type {number} */ value) => `${(100 * value) / most}%`;
  const marks = Array.from({ length: Math.floor(most / step) + 1 }, (_, i) => i * step);
  const barOf = (/** @type {Bar} */ { start, end, kind, height, label }) => {
    const style = `left: ${percent(start)}; width: ${percent(end - start)}; height: ${100 * Math.min(height, 1)}%`;
    return html("span", { "data-kind": kind, style }, unbroken(label));
  };
  const lanes = rows.flatMap(([title, bars]) => [
    html("span", {}, title),
    html("div", { class: "cfs-bars-lane", style: `--step: ${percent(step)}` }, ...bars.map(barOf)),
  ]);
  const axis = marks.map((at) =>
    html("span", { style: `left: ${percent(at)}` }, unbroken(`${at}${at ? unit : ""}`)),
  );
  const about = {
    class: "cfs-bars",
    role: "img",
    "aria-label": sentence,
    "data-rows": rows.length,
  };
  return html(
    "div",
    { class: "cfs-bars-figure" },
    html("div", about, ...lanes, html("span"), html("div", { class: "cfs-bars-axis" }, ...axis)),
    html(
      "span",
      { class: "cfs-key", "aria-hidden": "true" },
      ...key.map((kind) => html("b", { class: `is-${kind}` }, kind)),
    ),
    html("p", {}, unbroken(sentence)),
  );
}

/** @param {string[][]} rows The first holds the headings. */
function tableOf(rows) {
  const [head, ...body] = rows.map((row, i) =>
    html("tr", {}, ...row.map((text) => html(i ? "td" : "th", {}, unbroken(text)))),
  );
  const table = html("table", {}, html("thead", {}, head), html("tbody", {}, ...body));
  return html(
    "div",
    { class: "cfs-table", tabindex: 0, role: "group", "aria-label": "Results" },
    table,
  );
}

/** @param {Step} step @param {Host["store"]} store @param {() => void} run Asks Python again. */
export function stepPanel({ key, args, needs, borrow, controls }, store, run) {
  const reply = html("div", { class: "cfs-step-reply", role: "status" });
  const [printed, result] = [html("pre", { tabindex: 0, hidden: true }), html("div")];
  const borrowing = html("input", { type: "checkbox" });
  let places = controls.map((control) => control.start);
  const inputs = controls.map((control, i) =>
    (control.kind === "choice" ? choice : slider)(control, (place) =>
      change(places.with(i, place)),
    ),
  );
  const deck = html("div", { hidden: true }, ...inputs.map((input) => input.element));
  const setting = () => ({ borrow: borrowing.checked, ...(controls.length > 0 && { places }) });

  function restore() {
    const kept = store.get(key);
    places = controls.map(({ texts, start }, i) =>
      texts[kept?.places?.[i]] ? kept.places[i] : start,
    );
    borrowing.checked = Boolean(kept?.borrow);
    inputs.forEach((input, i) => input.show(places[i]));
  }

  function change(next = places) {
    places = next;
    store.set(key, setting());
    restore();
    run();
  }

  /** @param {Found} found */
  function show({ passed = false, reply: words, printed: output = "", picture, table }) {
    const parts = words.split("\n\n").filter(Boolean);
    const isCode = (/** @type {string} */ part) => part.startsWith("    ");
    fill(
      set(reply, { "data-passed": passed }),
      ...parts.map((part) =>
        isCode(part) ? html("pre", {}, part.replace(/^ {4}/gm, "")) : html("p", {}, part),
      ),
    );
    set(printed, { hidden: !output }).textContent = `Your code printed:\n${output}`;
    const title = html("p", { class: "cfs-heading" }, "Your code's result");
    fill(result, picture && title, picture && barsFigure(picture), table && tableOf(table));
    deck.hidden = !picture;
  }

  borrowing.addEventListener("change", () => change());
  store.watch(restore, key);
  const option = needs.length > 0 && html("label", { class: "cfs-check" }, borrowing, borrow);
  const element = html("div", { class: "cfs-step" }, option, reply, printed, result, deck);
  return { element, show, args: () => ({ ...args, ...setting() }) };
}

/**
 * A step without an editor: in a notebook, whose cells hold the code, or the final comparison.
 * @param {HTMLElement} element @param {Step} step @param {Host} host
 * @param {(isBorrowing: boolean) => object} code More arguments, with the learner's code.
 */
export function plainStep(element, step, host, code = () => ({})) {
  const python = asker(host);
  const panel = stepPanel(step, host.store, run);
  let asked = 0;

  async function run() {
    const [mine, args] = [++asked, panel.args()];
    const found = await python
      .ask(step.call, { ...args, ...code(args.borrow) })
      .catch((error) => ({ reply: messageOf(error) }));
    if (mine === asked) panel.show(found);
  }

  const words = "Run my simulator on the recordings";
  const start = html("div", { class: "cfs-row" }, button(words, run, { class: "cfs-main" }));
  fill(element, !step.stub && start, python.element, panel.element);
  panel.show(step.found);
}
