// Chapter 20 in the page. Each step has an editor, and runs after the code of the earlier steps.
import { plainStep, stepPanel } from "../../cfs_model/course/exercises/project/step.js";
import { fill } from "../../cfs_model/course/web/dom.js";
import { host } from "./book_host.js";
import { solvedNote } from "./exercise.js";
import { workbench } from "./workbench.js";
/** @import { Step } from "../../cfs_model/course/exercises/project/step.js" */

/** @param {HTMLElement} element @param {Step} step */
export function setUpStep(element, step) {
  const earlier = (isBorrowing = false) => ({
    earlier: isBorrowing
      ? []
      : step.needs.map((name) => host.store.get(`code/project/${name}`) ?? ""),
  });
  if (!step.stub) return plainStep(element, step, host, earlier);
  const panel = stepPanel(step, host.store, () => bench.run());
  const solved = solvedNote(`solved/${step.key}`, step.controls.length ? "step" : "exercise");
  const bench = workbench(
    {
      key: `code/${step.key}`,
      original: step.stub,
      call: step.call,
      args: () => ({ ...panel.args(), ...earlier(panel.args().borrow) }),
      show: (found, code) => (solved.update(found.passed, code), panel.show(found)),
      refuse: (reply) => reply && panel.show({ reply }),
      clear: () => panel.show({ reply: "" }),
      onEdit() {},
    },
    panel.element,
  );
  fill(element, solved.element, ...bench.parts);
  bench.loadWhenNear(element);
}
