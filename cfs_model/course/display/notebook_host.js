// A notebook as the host of a widget: calls go to its kernel, which also keeps the learner's work.
import { button, fill, html, uniqueId } from "../web/dom.js";
import { Refusal, valueOf } from "../web/host.js";
/** @import { Host } from "../web/host.js" */

const PART_BYTES = 4_000_000; // Jupyter drops the connection at a message of 10 MB
const SILENCE_MS = 3000;
const SILENT = "Your last change is not saved yet, because the kernel has not answered. ";
const WAITING = "This browser keeps the change. If the kernel was restarted, run the cell again.";
const AT_RISK = "If the kernel was restarted, copy your text before you run the cell again.";

/**
 * @typedef {object} Model What is used of anywidget's.
 * @property {(name: string) => any} get
 * @property {(event: string, handle: (message: any) => void) => void} on
 * @property {(message: object, callbacks: undefined, buffers: ArrayBuffer[]) => void} send
 */

/** @param {Model} model @returns {Host["call"]} */
function caller(model) {
  /** @type {Map<string, (reply: string) => void>} */
  const waiting = new Map();
  let sending = Promise.resolve(); // one call after another, so that an older text is never kept
  model.on("msg:custom", ({ id, reply }) => {
    waiting.get(id)?.(reply);
    waiting.delete(id);
  });
  return (name, args, { data = new Blob(), onWait } = {}) => {
    const id = uniqueId();
    onWait?.("Waiting for the kernel. If it was restarted, run this cell again.");
    const sent = sending.then(async () => {
      for (let at = 0; at < data.size; at += PART_BYTES) {
        model.send({ id }, undefined, [await data.slice(at, at + PART_BYTES).arrayBuffer()]);
      }
      model.send({ id, request: { name, args } }, undefined, []);
    });
    sending = sent.catch(() => {});
    const reply = sent.then(
      () => new Promise((resolve) => waiting.set(id, resolve)),
      () => Promise.reject(Error("The kernel was restarted. Run this cell again.")),
    );
    return reply.then(valueOf);
  };
}

/**
 * A change stays in the browser until the kernel has saved it, and so outlives a restart.
 * @param {Model} model @param {Host["call"]} call @param {(words: string) => void} warn
 * @returns {Host["store"]}
 */
function storeOf(model, call, warn) {
  const saved = { ...model.get("saved") };
  const unsent = `cfs-course/unsent/${model.get("folder")}/`;

  /** @param {string} key @param {string} text @returns {string} What the learner should know. */
  function hold(key, text) {
    try {
      localStorage.setItem(unsent + key, text);
      return WAITING;
    } catch {
      localStorage.removeItem(unsent + key); // or an older text would come back
      return AT_RISK;
    }
  }

  /** @param {string} key @param {string} text */
  async function send(key, text) {
    saved[key] = JSON.parse(text);
    const advice = hold(key, text);
    const timer = setTimeout(() => warn(SILENT + advice), SILENCE_MS);
    try {
      await call("keep", { key }, { data: new Blob([text]) });
      if (localStorage.getItem(unsent + key) === text) localStorage.removeItem(unsent + key);
      warn("");
    } catch (error) {
      const isFault = error instanceof Refusal;
      warn(isFault ? `Your work is not being saved: ${error.message}` : SILENT + advice);
    }
    clearTimeout(timer);
  }

  for (const [name, text] of Object.entries(localStorage)) {
    const isOwn = model.get("prefixes").some((own = "") => name.startsWith(unsent + own));
    if (isOwn) send(name.slice(unsent.length), text);
  }
  return {
    get: (key) => saved[key],
    set(key, value) {
      const text = JSON.stringify(value);
      if (JSON.stringify(saved[key] ?? null) !== text) send(key, text);
    },
    watch: (restore) => restore(),
  };
}

/** @param {Model} model @param {HTMLElement} output The cell's, which gets a warning. */
export function notebookHost(model, output) {
  // A popover is in view wherever the learner has scrolled to.
  const warning = html("div", {
    class: "cfs cfs-card cfs-warning",
    role: "alert",
    popover: "manual",
  });
  output.append(warning);

  /** @param {string} words */
  function warn(words) {
    const close = button("Close", () => warn(""));
    fill(warning, words && html("p", { class: "cfs-trouble" }, words), words && close);
    if (warning.isConnected) warning.togglePopover(Boolean(words));
  }

  const call = caller(model);
  /** @type {Host} */
  const host = {
    call,
    warmUp() {},
    store: storeOf(model, call, warn),
    isNotebook: true,
    promise: "Your text goes to this notebook's server, and is kept in the folder saved-boxes.",
    root: "",
  };
  return host;
}
