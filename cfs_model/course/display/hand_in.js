// In a notebook: export the learner's work. hand_in.py is the other end.
import { button, fill, html } from "../web/dom.js";
import { download, nameField } from "../web/exports.js";
import { messageOf } from "../web/host.js";
/** @import { Host } from "../web/host.js" */

/** @param {HTMLElement} element @param {unknown} _ @param {Host} host */
export function handIn(element, _, host) {
  const [name, said] = [nameField(host.store), html("p", { role: "status" })];
  async function run() {
    said.textContent = name.missing() || (await host.call("work", {}).then(download, messageOf));
  }
  const row = html(
    "div",
    { class: "cfs-row" },
    name.element,
    button("Export", run, { class: "cfs-main" }),
  );
  fill(element, row, said);
}
