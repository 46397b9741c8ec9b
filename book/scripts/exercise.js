// A coding exercise: an editor, and the reply of the chapter's own check.
import { fill, html, set } from "../../cfs_model/course/web/dom.js";
import { store } from "./storage.js";
import { workbench } from "./workbench.js";

/** The last code that passed is kept under the key. @param {string} key @param {string} what */
export function solvedNote(key, what) {
  const element = html("p", { class: "cfs-solved" }, `✓ You have solved this ${what}.`);
  const show = () => (element.hidden = !store.get(key));
  store.watch(show, key);
  /** @param {boolean} passed @param {string} code */
  function update(passed, code) {
    if (passed) store.set(key, code);
    show();
  }
  return { element, update };
}

/**
 * @param {HTMLElement} element
 * @param {{ key: string, imports: string, stub: string, checking: string }} exercise
 */
export function setUpExercise(element, { key, imports, stub, checking }) {
  const reply = html("p", { class: "cfs-reply", role: "status" });
  const printed = html("pre", { tabindex: 0, hidden: true });

  function say(words = "", passed = false, output = "") {
    set(reply, { "data-passed": passed }).textContent = words;
    set(printed, { hidden: !output }).textContent = output;
  }

  const solved = solvedNote(key.replace("code/", "solved/"), "exercise");

  /** @param {{ reply: string, passed: boolean, printed: string }} found @param {string} code */
  function show(found, code) {
    solved.update(found.passed, code);
    say(found.reply, found.passed, found.printed);
  }

  const { parts, loadWhenNear } = workbench(
    {
      key,
      original: stub,
      call: "attempt",
      args: () => ({ imports, checking }),
      show,
      refuse: say,
      clear: say,
      onEdit: () => reply.hasAttribute("data-passed") && say(),
    },
    printed,
    reply,
  );
  fill(element, solved.element, ...parts);
  loadWhenNear(element);
}
