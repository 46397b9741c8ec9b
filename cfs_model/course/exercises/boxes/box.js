// A box: the reader's text goes to a Python function, and its report comes back.
import { asker } from "../../web/asking.js";
import { boxText, sizeOf } from "./box_text.js";
import { button, fill, html, set, VERBATIM } from "../../web/dom.js";
import { messageOf } from "../../web/host.js";
import { reportOf } from "../../web/report.js";
import { budgetFigure } from "../../figures/scenes/budget.js";
import { litMap } from "../../figures/scenes/diagnosis_map.js";
/** @import { Scene } from "../../figures/scenes/budget.js" */
/** @import { Lit } from "../../figures/scenes/diagnosis_map.js" */
/** @import { Host } from "../../web/host.js" */

/**
 * @typedef {{ key: string, example: string, brief: string, verdict?: string }} Opened
 *
 * @typedef {{ map?: Lit, budget?: Scene & { sentence: string } }} Pictures
 *
 * @typedef {object} Details As in boxes/answers.py.
 * @property {string} name
 * @property {string} label
 * @property {string} action
 * @property {string} renews
 * @property {boolean} private
 * @property {boolean} isBlank
 * @property {Record<string, string>} links
 * @property {number} mostBytes
 * @property {number} mostEdited
 * @property {{ key: string, label: string, hint: string, value: string }[]} options
 * @property {string} report
 * @property {string | null} source
 */

/**
 * @param {string} report @param {Pictures} pictures @param {Details["links"]} links
 * @param {Host} host
 */
function resultOf(report, { map, budget }, links, { root, isNotebook }) {
  if (map) return litMap(map, report, root);
  if (!budget) return reportOf(report, isNotebook ? {} : links, root);
  const figure = budgetFigure((time) => figure.show(time, false));
  figure.load(budget, budget.sentence);
  return html("div", {}, figure.element, reportOf(report));
}

/** A table in a description keeps its columns. @param {string} text */
function briefPart(text) {
  return / {2}/.test(text) ? reportOf(text) : html("p", {}, text);
}

/** @param {HTMLElement} element @param {Opened & Details & Pictures} start @param {Host} host */
export function box(element, start, host) {
  const { store } = host;
  const optionsKey = `${start.key}/options`;
  const defaults = Object.fromEntries(start.options.map(({ key, value }) => [key, value]));
  /** @type {Opened} */
  let opened = start;
  let options = defaults;
  let asked = 0; // an answer to an earlier text is dropped

  const python = asker(host);
  const text = boxText(
    start.mostEdited,
    start.renews || start.isBlank ? "" : start.example,
    edited,
    readFile,
    start.renews ? 28 : 16,
  );
  const [brief, result] = [
    html("div", { class: "cfs-brief" }),
    html("div", { class: "cfs-result" }),
  ];
  const heading = html("p", { class: "cfs-heading", role: "status" });
  const keeping = html("input", { type: "checkbox", checked: host.isNotebook || !start.private });
  const inputs = start.options.map(({ key, hint }) =>
    html("input", { type: "text", name: key, placeholder: hint, maxlength: 200, ...VERBATIM }),
  );
  const typed = () => Object.fromEntries(inputs.map((input) => [input.name, input.value]));

  /** @param {string} words @param {Pictures} [pictures] */
  function say(words, report = "", pictures = {}) {
    asked++;
    heading.textContent = words;
    fill(
      set(result, { class: "cfs-result" }),
      report && resultOf(report, pictures, start.links, host),
    );
  }

  function save() {
    const { key, example, brief } = opened;
    if (!keeping.checked) return;
    const isNew = JSON.stringify(options) !== JSON.stringify(defaults);
    const unkept = text.heldName();
    const about = { options, unkept, ...(start.renews && { key, example, brief }) };
    store.set(optionsKey, isNew || unkept ? about : null);
    if (unkept) return; // the text from before it stays
    store.set(key, text.area.value !== example ? text.area.value : null);
  }

  function edited() {
    asked++;
    host.warmUp();
    heading.textContent = `Changed. Press “${start.action}” for a new result.`;
    result.classList.add("is-stale");
    save();
  }

  /** @param {Opened & Pictures & { report?: string }} next @param {Record<string, string>} values */
  function open(next, values) {
    [opened, options] = [next, values];
    fill(brief, ...next.brief.split("\n\n").map(briefPart));
    for (const input of inputs) input.value = values[input.name] ?? "";
    const kept = store.get(next.key);
    text.put(typeof kept === "string" ? kept : next.example);
    keeping.checked = keeping.defaultChecked || typeof kept === "string";
    const isFresh = typeof kept !== "string" && next.report;
    if (isFresh)
      say(
        `The result for this ${start.renews ? "text" : "example"}: ${next.verdict ?? ""}`,
        next.report,
        next,
      );
    else if (start.isBlank && typeof kept !== "string") say("");
    else say(`This is as you left it. Press “${start.action}” for its result.`);
  }

  /** @param {Blob} data @param {string} [fileName] */
  async function read(data, fileName) {
    if (data.size > start.mostBytes) {
      return say(`That is ${sizeOf(data.size)}, over the limit of ${sizeOf(start.mostBytes)}.`);
    }
    const unopened = start.options.find(({ key }) => typed()[key] !== String(options[key]));
    if (start.renews && unopened) {
      const { key, label } = unopened;
      return say(
        `You have changed the field “${label}”, but the text above still belongs to the old value. ` +
          `Press “${start.renews}”, or set the field back to ${options[key]}.`,
      );
    }
    say("");
    if (!host.isNotebook) heading.scrollIntoView({ block: "nearest" }); // with room for the result
    const mine = asked;
    const args = { box: start.name, options, is_file: !!fileName };
    const reply = await python.ask("read", args, data).catch((e) => ({ refusal: messageOf(e) }));
    if (mine !== asked) return;
    if (reply.text !== undefined) text.replace(reply.text);
    if (fileName && !reply.refusal) save(); // it may have been the wrong file
    const best = `${opened.key}/best`; // so that trying another way costs no marks
    if (start.renews && reply.goals >= (store.get(best)?.goals ?? 1) && text.area.value) {
      store.set(best, { goals: reply.goals, text: text.area.value });
    }
    const about = fileName ? `The result for ${fileName}:` : "The result:";
    say(reply.refusal ?? `${about} ${reply.verdict}`, reply.report, reply);
  }

  function readFile(/** @type {File} */ file) {
    if (file.size <= start.mostBytes) text.replace("", file);
    read(file, file.name);
  }

  async function fromSource() {
    say("");
    try {
      text.replace(await python.ask("source", { box: start.name }));
      save();
      read(text.data());
    } catch (error) {
      say(messageOf(error));
    }
  }

  async function renew() {
    try {
      const values = typed();
      open(await python.ask("open", { box: start.name, options: values }), values);
      save();
    } catch (error) {
      say(`That could not be opened: ${messageOf(error)}`);
    }
  }

  function reset() {
    text.replace(opened.example);
    if (!start.label) for (const input of inputs) input.value = defaults[input.name];
    if (!start.label) options = defaults;
    edited();
  }

  function clear() {
    for (const input of inputs) input.value = "";
    options = typed();
    edited();
  }

  function restore() {
    const isUnkept = !keeping.checked && text.area.value && text.area.value !== opened.example;
    if (isUnkept) return; // it is nowhere else
    const kept = store.get(optionsKey);
    const values = { ...defaults, ...kept?.options };
    const isWhole = [kept?.key, kept?.example, kept?.brief].every((x) => typeof x === "string");
    if (start.renews) open(isWhole ? kept : start, isWhole ? values : defaults);
    else open({ ...start, report: kept ? "" : start.report }, values);
    if (!kept?.unkept) return;
    text.replace("");
    say(
      `Your last text (${kept.unkept}) was too large to save. Give it again, or press “Undo” for the text from before it.`,
    );
  }

  const fields = start.options.map(({ label, value }, i) =>
    html(
      "label",
      { class: "cfs-field", style: `min-width: ${value.length + 4}ch` },
      html("span", {}, label),
      inputs[i],
    ),
  );
  const settings = html("form", { class: "cfs-row cfs-options" }, ...fields);
  settings.append(html("button", { hidden: !start.renews }, start.renews)); // Enter presses it
  if (!start.renews) settings.addEventListener("input", () => ((options = typed()), edited()));
  const enter = () => (start.renews ? renew() : read(text.data()));
  settings.addEventListener("submit", (event) => (event.preventDefault(), enter()));
  keeping.addEventListener("change", () => {
    for (const key of [opened.key, optionsKey]) store.set(key, null);
    save();
  });
  const run = button(start.action, () => read(text.data()), { class: "cfs-main" });
  element.classList.add("cfs-box");
  fill(
    element,
    start.renews && settings,
    brief,
    host.isNotebook && start.source && html("p", {}, button(start.source, fromSource)),
    start.label && html("label", { class: "cfs-heading", for: text.area.id }, start.label),
    start.label && text.area,
    !start.renews && fields.length > 0 && settings,
    html(
      "div",
      { class: "cfs-row" },
      run,
      ...(start.label ? text.buttons : []),
      start.label === "" && start.map && button("Clear the fields", clear),
      button("Reset", reset),
      text.undo,
    ),
    start.private &&
      html(
        "label",
        { class: "cfs-check" },
        keeping,
        "Save this text (not advised if it has Secrets)",
      ),
    start.label &&
      html(
        "p",
        { class: "cfs-note" },
        `${host.promise} The maximum size of a text or a file is ${sizeOf(start.mostBytes)}.`,
      ),
    ...[python.element, heading, result],
  );
  store.watch(restore, start.name || start.key);
}
