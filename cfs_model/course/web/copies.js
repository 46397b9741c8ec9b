// Buttons that copy a text. It is also shown, since a browser may refuse its clipboard.
import { button, html } from "./dom.js";

/** @param {Record<string, () => string>} texts By the words on each button. */
export function copyButtons(texts) {
  const said = html("p", { class: "cfs-note", role: "status" });
  const copy = html("pre", { tabindex: 0 });
  const output = html("div", { class: "cfs-copy", hidden: true }, said, copy);

  /** @param {string} text */
  async function take(text) {
    [copy.textContent, output.hidden] = [text, false];
    try {
      await navigator.clipboard.writeText(text);
      said.textContent = "Copied:";
    } catch {
      said.textContent = "The browser would not copy this. It is selected, for you to copy:";
      getSelection()?.selectAllChildren(copy);
    }
  }

  const buttons = Object.entries(texts).map(([words, text]) => button(words, () => take(text())));
  return { buttons, output };
}
