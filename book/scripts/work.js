// "Your work", at the foot of a page: export, import and clear. And a warning if nothing is saved.
import { button, html, set } from "../../cfs_model/course/web/dom.js";
import {
  COURSE,
  download,
  FORMAT,
  items,
  NAME,
  nameField,
} from "../../cfs_model/course/web/exports.js";
import { messageOf } from "../../cfs_model/course/web/host.js";
import { fromFormat1 } from "./migration.js";
import { allWork, changes, isBlocked, isSaving, setAll, store } from "./storage.js";

const MOST_MEGABYTES = 50;
const ABOUT =
  "Your answers, code and settings are kept in this browser, and go nowhere else. " +
  "To hand in your work, or to move it to another " +
  "browser, export it. The file holds your work from all the pages.";

/** @param {File} file @returns {Promise<Record<string, unknown>>} */
export async function readExport(file) {
  if (file.size > MOST_MEGABYTES * 2 ** 20) throw Error(`it is over ${MOST_MEGABYTES} MB`);
  const found = await new Response(file).json().catch(() => undefined);
  if (found === undefined)
    throw Error("it is not JSON, or it was cut short. Export the work again");
  if (found?.course === COURSE && found.format > FORMAT) {
    throw Error("it comes from a later edition of the book");
  }
  if (
    found?.course !== COURSE ||
    ![1, FORMAT].includes(found.format) ||
    found.work?.constructor !== Object
  ) {
    throw Error("it is not a whole export from this book");
  }
  return found.format === 1 ? fromFormat1(found.work) : found.work;
}

/** Only work with the same name is merged. Any other work here is replaced. @param {File} file */
async function importWork(file) {
  try {
    const [work, here] = [await readExport(file), allWork()];
    const isMerged = Boolean(work[NAME]) && work[NAME] === here[NAME];
    const replaced = Object.keys(here).filter((key) => !isMerged || Object.hasOwn(work, key));
    const lost = replaced.filter((key) => JSON.stringify(here[key]) !== JSON.stringify(work[key]));
    const warning = `This replaces or removes ${items(lost.length)} here. To keep them, cancel and export them first.`;
    if (lost.length && !confirm(warning)) return "Nothing was imported.";
    setAll({ ...Object.fromEntries(lost.map((key) => [key, null])), ...work });
    return `Imported ${items(Object.keys(work).length)}.`;
  } catch (error) {
    return `Nothing was imported from ${file.name}: ${messageOf(error)}.`;
  }
}

function clearWork() {
  const keys = Object.keys(allWork());
  if (keys.length && !confirm(`Clear your ${items(keys.length)}, on every page of the book?`)) {
    return "Nothing was cleared.";
  }
  setAll(Object.fromEntries(keys.map((key) => [key, null])));
  return `Cleared ${items(keys.length)}.`;
}

/** @param {Element} article */
export function addWorkPanel(article) {
  const said = html("p", { role: "status" });
  const say = (/** @type {string} */ words) => (said.textContent = words);
  const picker = html("input", { type: "file", hidden: true });
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (file) say(await importWork(file));
    picker.value = "";
  });
  const name = nameField(store);
  const buttons = [
    button("Export", () => say(name.missing() || download(allWork()))),
    button("Import", () => picker.click()),
    button("Clear", () => say(clearWork())),
  ];
  const about = html("p", { class: "cfs-note" }, ABOUT);
  const row = html("div", { class: "cfs-row" }, name.element, ...buttons, picker);
  const title = html("p", { class: "cfs-heading" }, "Your work");
  article.append(html("div", { class: "cfs cfs-card cfs-work" }, title, about, row, said));

  const cause = `This page is not saving your work: the browser's storage is ${isBlocked() ? "blocked" : "full"}.`;
  const warning = html("div", { class: "cfs cfs-card cfs-unsaved", role: "alert" }, `${cause} `);
  warning.append(
    button("Export it", () => download(allWork())),
    button("Close", () => (warning.hidden = true)),
  );
  if (isBlocked()) about.textContent = `${cause} Export it before you leave.`;
  changes.addEventListener("change", () => {
    if (isSaving()) set(warning, { hidden: false }).remove();
    else if (!warning.isConnected) document.body.append(warning);
    about.textContent = isSaving() ? ABOUT : `${cause} Export it before you leave.`;
  });
}
