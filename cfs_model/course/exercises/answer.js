// A field for a written answer. It is kept with the learner's other work, and handed in with it.
import { fill, html, uniqueId } from "../web/dom.js";
/** @import { Host } from "../web/host.js" */

const LONGEST = 20_000; // characters

/** @param {HTMLElement} element @param {{ key: string, rows: number }} start @param {Host} host */
export function answerField(element, { key, rows }, { store }) {
  const area = html("textarea", { id: uniqueId(), rows, maxlength: LONGEST, placeholder: " " });
  area.addEventListener("input", () => store.set(key, area.value || null));
  store.watch(() => (area.value = String(store.get(key) ?? "")), key);
  element.className = "cfs cfs-answer";
  fill(element, html("label", { class: "cfs-note", for: area.id }, "Your written answer"), area);
}
