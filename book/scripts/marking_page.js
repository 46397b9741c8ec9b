// What the page "Mark hand-ins" runs, in place of page.js: choosing the files, and the results.
import { button, fill, html, part, set, VERBATIM } from "../../cfs_model/course/web/dom.js";
import { messageOf } from "../../cfs_model/course/web/host.js";
import { setUpLayout } from "./layout.js";
import { markAll } from "./marking.js";
import { forEach } from "./site.js";
/** @import { HandIn, Row } from "./marking.js" */

const MOST_FILES = 1000;

/** @param {any} entry A dropped file or folder. @returns {Promise<HandIn[]>} */
async function filesUnder(entry) {
  if (entry.isFile) {
    return [
      { path: entry.fullPath.slice(1), file: await new Promise((...ends) => entry.file(...ends)) },
    ];
  }
  const reader = entry.createReader();
  /** @type {HandIn[]} */
  const found = [];
  for (let part; (part = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
    for (const each of part) found.push(...(await filesUnder(each)));
  }
  return found;
}

/** @param {Row[]} rows */
function tableOf(rows) {
  const headings = Object.keys(
    rows.find((row) => "written answers" in row.result.columns)?.result.columns ?? {},
  );
  const head = ["name", ...headings, "notes"].map((title) => html("th", {}, title));
  const body = rows.map(({ name, file, result }, place) => {
    const link = html("a", { href: `#hand-in-${place}` }, name || file);
    link.addEventListener("click", () => set(part(document, `#hand-in-${place}`), { open: true }));
    const cells = headings.map((title) => html("td", {}, String(result.columns[title] ?? "")));
    return html(
      "tr",
      {},
      html("td", {}, link),
      ...cells,
      html("td", { class: "cfs-notes" }, ...result.notes),
    );
  });
  const table = html(
    "table",
    {},
    html("thead", {}, html("tr", {}, ...head)),
    html("tbody", {}, ...body),
  );
  return html(
    "div",
    { class: "cfs-table", tabindex: 0, role: "group", "aria-label": "Results" },
    table,
  );
}

/** @param {Row} row @param {number} place @param {Record<string, string>} questions */
function detailsOf({ name, file, result }, place, questions) {
  const written = Object.entries(result.written)
    .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
    .flatMap(([id, text]) => [
      html(
        "p",
        { class: "cfs-note" },
        `${id}. ${Object.hasOwn(questions, id) ? questions[id] : ""}`,
      ),
      html("p", { class: "cfs-written" }, text),
    ]);
  const items = result.items.map(({ title, text, passed, reply }) =>
    html(
      "details",
      {},
      html("summary", {}, `${passed ? "✓" : "✗"} ${title}`),
      ...[reply, text].map((each) => html("pre", { tabindex: 0 }, each)),
    ),
  );
  const about = html("p", { class: "cfs-note" }, `${file}. `, ...result.notes);
  return html(
    "details",
    { class: "cfs-card", id: `hand-in-${place}` },
    html("summary", {}, name || file),
    about,
    ...written,
    ...items,
  );
}

/** @param {HTMLElement} element @param {{ exercises: object[], questions: Record<string, string> }} book */
function setUpMarking(element, { exercises, questions }) {
  const seed = html("input", { type: "text", maxlength: 40, ...VERBATIM });
  seed.value = String(crypto.getRandomValues(new Uint32Array(1))[0]);
  const [said, results] = [html("p", { class: "cfs-heading", role: "status" }), html("div")];
  const bar = html("progress", { "aria-label": "Progress", hidden: true });

  /** @param {HandIn[]} chosen */
  async function mark(chosen) {
    const handIns = chosen.filter(({ path }) => !/(^|\/)(\.|__MACOSX)/.test(path));
    if (!bar.hidden) return;
    if (!handIns.length || handIns.length > MOST_FILES) {
      said.textContent = `That is ${handIns.length} files. Choose from 1 to ${MOST_FILES}.`;
      return;
    }
    const tell = (done = 0) => {
      said.textContent = `Marking… ${done} of ${handIns.length} files are done.`;
      set(bar, { hidden: false, max: handIns.length, value: done });
    };
    tell();
    fill(results);
    try {
      const { rows, csv } = await markAll(handIns, exercises, seed.value, tell);
      const marked = rows.filter((row) => Object.keys(row.result.columns).length).length;
      said.textContent = `Done. Marked: ${marked}. Not readable: ${rows.length - marked}.`;
      const href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }));
      const save = () => html("a", { href, download: "gradebook.csv" }).click();
      const row = html(
        "div",
        { class: "cfs-row" },
        button("Download the CSV", save, { class: "cfs-main" }),
        button("Open all the written answers", () =>
          results.querySelectorAll("details.cfs-card").forEach((each) => set(each, { open: true })),
        ),
      );
      fill(results, row, tableOf(rows), ...rows.map((each, i) => detailsOf(each, i, questions)));
    } catch (error) {
      said.textContent = `Nothing was marked: ${messageOf(error)}`;
    }
    bar.hidden = true;
  }

  /** @param {string} words @param {string} kind */
  function chooser(words, kind) {
    const picker = html("input", { type: "file", hidden: true, [kind]: true });
    picker.addEventListener("change", () => {
      mark(
        [...(picker.files ?? [])].map((file) => ({
          path: file.webkitRelativePath || file.name,
          file,
        })),
      );
      picker.value = "";
    });
    return [button(words, () => picker.click()), picker];
  }

  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", async (event) => {
    event.preventDefault();
    const entries = [...(event.dataTransfer?.items ?? [])].map((item) => item.webkitGetAsEntry());
    mark((await Promise.all(entries.filter(Boolean).map(filesUnder))).flat());
  });
  const field = html(
    "label",
    { class: "cfs-field" },
    html("span", {}, "Seed for the test cases"),
    seed,
  );
  const choosers = [
    ...chooser("Choose a folder", "webkitdirectory"),
    ...chooser("Choose files", "multiple"),
  ];
  const hint = html(
    "p",
    { class: "cfs-note" },
    "You can also drop a folder anywhere on this page.",
  );
  fill(element, html("div", { class: "cfs-row" }, field, ...choosers), hint, said, bar, results);
}

addEventListener("DOMContentLoaded", () => {
  setUpLayout();
  forEach("data-marking", setUpMarking);
});
