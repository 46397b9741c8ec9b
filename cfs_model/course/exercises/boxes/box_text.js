// A box's text: typed, pasted or from a file. What is too large to edit is held, and not shown.
import { button, html, uniqueId, VERBATIM } from "../../web/dom.js";

/** @param {number} bytes */
export function sizeOf(bytes) {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 1000)} kB` : `${+(bytes / 2 ** 20).toFixed(1)} MB`;
}

/** One short word is a value to put into the example. Anything more is the reader's own text. */
const isWholeText = (/** @type {string} */ text) => /\s|.{40}/.test(text.trim());

/**
 * @param {number} mostEdited
 * @param {string} example A pasted text takes its place, since a mix of the two would mislead.
 * @param {() => void} onEdit
 * @param {(file: File) => void} onFile
 * @param {number} rows The most that it shows at once.
 */
export function boxText(mostEdited, example, onEdit, onFile, rows = 16) {
  const area = html("textarea", { id: uniqueId(), wrap: "off", ...VERBATIM });
  const picker = html("input", { type: "file", hidden: true });
  /** @type {File | undefined} */
  let held;
  let before = "";
  const undo = button("Undo", swap, { hidden: true });

  /** The text that goes can be brought back in turn. */
  function swap() {
    replace(before);
    onEdit();
  }

  /** @param {string} text @param {File} [file] Held in place of a text. */
  function put(text, file) {
    [area.value, held, undo.hidden] = [text, file, true];
    before = "";
    area.rows = Math.min(Math.max(text.split("\n", rows).length + 1, 6), rows);
    area.placeholder = file
      ? `${file.name} (${sizeOf(file.size)}) is too large to show or to save.`
      : "";
  }

  /** As `put`, but the reader can have the old text back.
   * @param {string} text @param {File} [file] */
  function replace(text, file) {
    const old = area.value || before;
    put(text, file);
    before = old;
    undo.hidden = !before || before === text;
  }

  area.addEventListener("input", () => {
    [held, area.placeholder] = [undefined, ""];
    onEdit();
  });
  area.addEventListener("beforeinput", ({ data }) => {
    // A phone's keyboard may insert the clipboard as if it were typed.
    if (area.value === example && data && isWholeText(data)) area.select();
  });
  area.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    if (area.value === example && isWholeText(text)) area.select();
    if (text.length <= mostEdited) return;
    event.preventDefault();
    onFile(new File([text], "The pasted text"));
  });
  area.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (file) event.preventDefault();
    if (file) onFile(file);
  });
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    picker.value = ""; // so that the same file can be chosen again
    if (file) onFile(file);
  });

  const choose = button("Read a file", () => picker.click());
  const data = () => held ?? new Blob([area.value]);
  return { area, buttons: [choose, picker], undo, put, replace, data, heldName: () => held?.name };
}
