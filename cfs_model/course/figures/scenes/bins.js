// Nodes as bins, from the data of placing.py, preemption.py and lost_node.py. A pod is an outline
// as wide as its request, and only its CPU usage fills it.
import { button, fill, html, set } from "../../web/dom.js";
import { stepsTrack } from "./player.js";
import { percent } from "./shapes.js";
/** @import { Picture, Stage } from "./scene.js" */

/**
 * @typedef {{ request: number, use: number, priority?: number }} About
 *
 * @typedef {object} Step
 * @property {{ name: string, row: number, from: number, state?: string }[]} pods
 * @property {{ note: string, next?: string, refusal?: string }[]} rows `next` is a frame's key.
 * @property {string} sentence
 */

const LIST = new Intl.ListFormat("en-GB");

/** @param {Stage} stage @returns {Picture} */
export function binsPicture(stage) {
  const { shared, frames, start, tour, guess } = stage.scene;
  const takesVictims = guess?.choices.length === 0;
  /** @type {Step} */
  let step;
  /** @type {Record<string, About>} */
  let about = shared.pods ?? frames[start].about;
  const picked = () => /** @type {string[]} */ ((takesVictims && stage.guessed()) || []);

  const rows = /** @type {string[]} */ (shared.rows).map((title, row) => {
    const note = html("span");
    const place = () => stage.go(step.rows[row].next ?? "none");
    const isBin = shared.bins.includes(row);
    const bin = isBin && tour.length ? button("", place) : html("div");
    set(bin, { class: isBin ? "cfs-bin" : "cfs-tray" });
    return {
      title,
      note,
      bin,
      element: html("div", {}, html("p", {}, html("b", {}, title), note), bin),
    };
  });
  const pods = new Map(
    Object.keys(about).map((name) => {
      const isCandidate = takesVictims && name !== "new";
      return [name, isCandidate ? button("", () => pick(name)) : html("div")];
    }),
  );
  const again =
    tour.length > 0 &&
    button("Place them yourself", () => stage.go(tour[0]), { class: "cfs-spoiler" });
  const marks = [
    html(
      "b",
      { class: "is-request" },
      shared.hasNoUsage ? "a pod, as wide as its request" : "request",
    ),
    !shared.hasNoUsage && html("b", { class: "is-runs" }, "usage"),
  ];
  const element = html(
    "div",
    {},
    html("div", { class: "cfs-bins" }, ...rows.map((row) => row.element), ...pods.values()),
    html(
      "div",
      { class: "cfs-row cfs-under" },
      again,
      html("span", { class: "cfs-key", "aria-hidden": "true" }, ...marks),
    ),
  );

  /** @param {string} name */
  function pick(name) {
    const names = Object.keys(about).filter((each) => picked().includes(each) !== (each === name));
    stage.place(names, names.length ? LIST.format(names) : "no pod");
    arrange(step);
  }

  /** @param {Step} next */
  function arrange(next) {
    step = next;
    rows.forEach(({ title, note, bin }, row) => {
      const { refusal, next } = step.rows[row];
      note.textContent = refusal ? `✕ ${step.rows[row].note}` : step.rows[row].note;
      note.className = refusal ? "cfs-refusal" : "";
      if (!(bin instanceof HTMLButtonElement)) return;
      const isOpen = !!next && !stage.isAsking();
      bin.textContent = isOpen ? "put it here" : "";
      set(bin, {
        "aria-disabled": String(!isOpen),
        "aria-label": `${title}: ${refusal ?? "put it here"}`,
      });
    });
    for (const [name, pod] of pods) {
      const {
        row = 0,
        from = 0,
        state = "",
      } = step.pods.find((each) => each.name === name) ?? { state: "unseen" };
      const { request, use, priority } = about[name];
      const detail =
        priority === undefined
          ? [`${request}m`]
          : [html("span", {}, "priority "), String(priority)];
      const used = html("i", {
        style: `height: ${percent(shared.bins.includes(row) ? use : 0, request)}`,
      });
      fill(
        pod,
        used,
        html("b", {}, state === "victim" || state === "pending" ? `✕ ${name}` : name),
        html("small", {}, ...detail),
      );
      set(pod, {
        class: `cfs-pod is-${state || "placed"}${picked().includes(name) ? " is-picked" : ""}`,
      });
      pod.style.cssText = `--row: ${row}; left: ${percent(from, shared.size)}; width: ${percent(request, shared.size)}`;
      if (pod instanceof HTMLButtonElement)
        set(pod, { "aria-pressed": String(picked().includes(name)), disabled: !stage.isAsking() });
    }
  }

  /** @param {Step & { steps?: Step[], about?: Record<string, About> }} frame */
  function show(frame) {
    about = frame.about ?? about;
    const { steps } = frame;
    if (!steps) return arrange(frame);
    let shown = -1;
    const sentences = steps.map((each) => each.sentence);
    return stepsTrack(sentences, (at) => at !== shown && arrange(steps[(shown = at)]), 2200);
  }
  return { element, show };
}
