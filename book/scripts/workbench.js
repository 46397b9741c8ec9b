// An editor with Run and Reset, whose text is kept. Exercises and a chapter's cells both use it.
import { asker } from "../../cfs_model/course/web/asking.js";
import { button, html, VERBATIM } from "../../cfs_model/course/web/dom.js";
import { messageOf } from "../../cfs_model/course/web/host.js";
import { host } from "./book_host.js";
import { BUILD, loadScript, shared } from "./site.js";

const LONGEST = 20_000; // characters
const KEYS = " Press Ctrl+Enter to run your code. To leave the editor, press Esc and then Tab.";

/** @type {Promise<unknown> | undefined} */
let loading;

/**
 * @typedef {object} Task
 * @property {string} key Under which an edit is kept.
 * @property {string} original The book's code.
 * @property {string} call The name of a function in calls.py, which gets `code` and the `args`.
 * @property {() => object} args
 * @property {(found: any, code: string) => void} show Gets Python's answer about the code.
 * @property {(words: string) => void} refuse Told why there is no answer.
 * @property {() => void} clear The code was replaced, so the last answer no longer holds.
 * @property {() => void} onEdit
 */

/** @param {Task} task @param {Element[]} replies They stand beneath the buttons. */
export function workbench({ key, original, call, args, show, refuse, clear, onEdit }, ...replies) {
  const rows = Math.max(5, original.split("\n").length);
  const area = html("textarea", { "aria-label": "Your code", rows, wrap: "off", ...VERBATIM });
  /** @type {{ value: string }} The textarea, until the editor has loaded. */
  let editor = area;
  let [before, asked] = ["", 0];
  const python = asker(host);
  const undo = button("Undo", () => ((editor.value = before), edited()), { hidden: true });

  function edited() {
    asked++; // an answer that is on its way is about other code
    undo.hidden = true;
    host.store.set(key, editor.value === original ? null : editor.value);
    onEdit();
  }

  function typed() {
    host.warmUp();
    edited();
  }

  async function run() {
    const [code, mine] = [editor.value, ++asked];
    if (code.length > LONGEST) return refuse(`That is over the limit of ${LONGEST} characters.`);
    refuse("");
    try {
      const found = await python.ask(call, { ...args(), code });
      if (mine === asked) show(found, code);
    } catch (error) {
      if (mine === asked) refuse(messageOf(error));
    }
  }

  function reset() {
    asked++;
    python.stop();
    clear();
    if (editor.value === original) return;
    [before, editor.value] = [editor.value, original];
    edited();
    undo.hidden = false;
  }

  function restore() {
    const kept = host.store.get(key);
    editor.value = typeof kept === "string" ? kept : original;
    asked++;
    clear();
  }

  async function loadEditor() {
    await (loading ??= loadScript(BUILD.editor).catch(() => (loading = undefined)));
    editor = shared.cfsEditor?.replace(area, typed, run) ?? area; // the textarea will do
  }

  /** @param {Element} element */
  function loadWhenNear(element) {
    const nearing = new IntersectionObserver(
      (seen) => {
        if (!seen.some((each) => each.isIntersecting)) return;
        nearing.disconnect();
        loadEditor();
      },
      { rootMargin: "600px" },
    );
    nearing.observe(element);
  }

  area.addEventListener("input", typed);
  host.store.watch(restore, key);
  const buttons = [button("Run", run, { class: "cfs-main" }), button("Reset", reset), undo];
  const parts = [
    area,
    html("div", { class: "cfs-row" }, ...buttons),
    python.element,
    ...replies,
    html("p", { class: "cfs-note" }, host.promise, html("span", { class: "cfs-keys" }, KEYS)),
  ];
  return { parts, run, loadEditor, loadWhenNear, stop: python.stop };
}
