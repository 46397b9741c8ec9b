// A chapter's code cells: their printed text, and "Edit and run" in the fold beneath them.
import { fill, html, part, set } from "../../cfs_model/course/web/dom.js";
import { reportOf } from "../../cfs_model/course/web/report.js";
import { BUILD, forEach } from "./site.js";
import { changes, store } from "./storage.js";
import { workbench } from "./workbench.js";

/**
 * @typedef {{ key: string, code: string, args: object }} Cell As book/_ext/cfs_code.py writes it.
 * @typedef {{ text: string, tone: string }} Value
 * @typedef {{ columns: string[], rows: Value[][], verdict: Value | null, more: number }} Table
 * @typedef {{ printed: string, table: Table | null, mistake: string }} Result From attempts.py.
 */

export function setUpCells() {
  for (const text of document.querySelectorAll("pre.cfs-printed")) {
    text.replaceWith(printedOf(text.textContent ?? ""));
  }
  forEach("data-cell", offerToRun);
}

/** Nothing is made or loaded until the fold opens. @param {HTMLElement} fold @param {Cell} cell */
function offerToRun(fold, cell) {
  const aside = html("span");
  function label() {
    const isEdited = typeof store.get(cell.key) === "string";
    aside.textContent = `${isEdited ? " · edited" : ""} · loads Python, ${BUILD.megabytes} MB`;
  }
  store.watch(label, cell.key);
  changes.addEventListener("change", label);
  fill(part(fold, "summary"), "Edit and run", aside);
  fold.addEventListener("toggle", () => addEditor(fold, cell), { once: true });
}

/** @param {HTMLElement} fold @param {Cell} cell */
function addEditor(fold, { key, code, args }) {
  const books = part(fold.parentElement ?? fold, ".cell_output");
  const own = html("div", { class: "cell_output cfs-own", hidden: true });
  const title = html("p", { class: "cfs-own-title" });
  const reply = html("p", { class: "cfs-reply", role: "status" });
  books.after(own);

  function say(words = "", isMistake = false) {
    set(reply, { "data-mistake": isMistake }).textContent = words;
  }

  /** @param {Result} result */
  function show(result) {
    title.textContent = "Your result";
    fill(own, title, ...outputOf(result));
    [books.hidden, own.hidden] = [true, false];
    say(result.mistake || "Done. Your result is above the code.", Boolean(result.mistake));
    (result.mistake ? reply : own).scrollIntoView({ block: "nearest" });
  }

  function clear() {
    [books.hidden, own.hidden] = [false, true];
    say();
  }

  function onEdit() {
    title.textContent = "Your result, before your last change";
    if (!reply.hasAttribute("data-mistake")) say();
  }

  const task = { key, original: code, call: "cell", args: () => args };
  const { parts, loadEditor, stop } = workbench(
    { ...task, show, refuse: say, clear, onEdit },
    reply,
  );
  fold.lastElementChild?.replaceWith(html("div", { class: "cfs cfs-bench" }, ...parts));
  fold.addEventListener("toggle", stop); // or an endless loop would go on with its Stop out of sight
  loadEditor();
}

/** @param {Result} result */
function outputOf({ printed, table, mistake }) {
  const isEmpty = !printed && !table && !mistake;
  return [
    printed && printedOf(printed),
    table && tableOf(table),
    Boolean(table?.more) && html("p", { class: "cfs-code-note" }, `And ${table?.more} more rows.`),
    mistake && html("p", { class: "cfs-own-mistake" }, mistake),
    isEmpty && html("p", { class: "cfs-code-note" }, "The code ran, and printed nothing."),
  ];
}

/** @param {string} text */
function printedOf(text) {
  const element = reportOf(text.trimEnd());
  element.classList.add("cfs-printed");
  return element;
}

/** @param {Table} table */
function tableOf({ columns, rows, verdict }) {
  const valueOf = (/** @type {Value} */ { text, tone }) =>
    tone ? html("span", { class: `tone tone-${tone}` }, text) : text;
  const head = html("tr", {}, ...columns.map((title) => html("th", {}, title)));
  const body = rows.map((row) => html("tr", {}, ...row.map((v) => html("td", {}, valueOf(v)))));
  const foot = verdict && html("td", { colspan: columns.length }, html("b", {}, valueOf(verdict)));
  const table = html(
    "table",
    { class: "course-table" },
    html("thead", {}, head),
    html("tbody", {}, ...body),
    foot && html("tfoot", {}, html("tr", {}, foot)),
  );
  return html(
    "div",
    { class: "table-frame", tabindex: 0, role: "group", "aria-label": "Your table" },
    table,
  );
}
