// The file in which a learner hands in their work. The book and the notebooks write the same file.
import { html } from "./dom.js";
/** @import { Store } from "./host.js" */

export const COURSE = "cfs-model";
export const FORMAT = 2;
export const NAME = "name"; // the key of the learner's name

/** @param {number} count */
export function items(count) {
  return `${count} saved ${count === 1 ? "item" : "items"}`;
}

/** @param {Record<string, unknown>} work @returns {string} What was done. */
export function download(work) {
  const name = String(work[NAME] ?? "").trim();
  const file = new Blob([JSON.stringify({ course: COURSE, format: FORMAT, name, work }, null, 1)]);
  const words = name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["work"];
  const fileName = `cfs-course-${words.join("-")}.json`;
  html("a", { href: URL.createObjectURL(file), download: fileName }).click();
  return `Exported ${items(Object.keys(work).length)}, as ${fileName}.`;
}

/** @param {Store} store */
export function nameField(store) {
  const input = html("input", { type: "text", maxlength: 60, autocomplete: "name" });
  input.addEventListener("input", () => store.set(NAME, input.value || null));
  store.watch(() => (input.value = String(store.get(NAME) ?? "")), NAME);
  return {
    element: html("label", { class: "cfs-field" }, html("span", {}, "Your name"), input),
    /** What to tell the learner, if there is no name yet. */
    missing: () =>
      input.value.trim() ? "" : (input.focus(), "Type your name first. It goes into the file."),
  };
}
