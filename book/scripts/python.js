// Python in the page: one worker, started on first use, that takes one call at a time.
import { Refusal, valueOf } from "../../cfs_model/course/web/host.js";
import { BUILD, loadScript, shared } from "./site.js";
/** @import { Call } from "../../cfs_model/course/web/host.js" */

/**
 * @typedef {object} Job
 * @property {{ request: string, bytes?: ArrayBuffer }} message
 * @property {Call["onWait"]} onWait
 * @property {(reply: string) => void} resolve
 * @property {(error: Refusal) => void} reject
 */

/** @type {Record<string, string[]>} Each file, in parts. worker.js says how they are encoded. */
const files = {};
shared.cfsPart = (/** @type {string} */ name, /** @type {number} */ index, text = "") => {
  (files[name] ??= [])[index] = text;
};

/** @type {Job[]} The first is running, once the worker is ready. */
let jobs = [];
/** @type {Worker | undefined} */
let worker;
/** @type {"off" | "fetching" | "starting" | "ready" | "busy"} */
let state = "off";
const fetched = new Set();

function tellWaiting() {
  jobs.forEach(({ onWait }, place) => {
    const [share, size] = [fetched.size / BUILD.python.length, BUILD.megabytes];
    if (state === "fetching") onWait?.(`Loading Python (${size} MB)…`, share);
    else if (state === "starting") onWait?.("Starting Python…");
    else onWait?.(place ? "Waiting for another part of this page to finish…" : "Working…");
  });
}

/** Do whatever comes next. */
function proceed() {
  if (state === "off" && jobs.length) warmUp();
  if (state === "ready" && jobs.length) {
    state = "busy";
    worker?.postMessage(jobs[0].message);
  }
  tellWaiting();
}

/** There is no way to interrupt Python, so the worker ends. The next call starts another. */
function end(/** @type {Job[]} */ lost, /** @type {string} */ why) {
  worker?.terminate();
  [worker, state, jobs] = [undefined, "off", jobs.filter((job) => !lost.includes(job))];
  for (const job of lost) job.reject(new Refusal(why));
  proceed();
}

function startWorker() {
  state = "starting";
  worker = new Worker(`data:text/javascript;base64,${files.worker.join("")}`, { type: "module" });
  worker.onerror = () => end(jobs, "This browser could not start Python.");
  worker.onmessage = ({ data: { reply, crash, progress } }) => {
    if (progress) return jobs[0]?.onWait?.(progress[0], progress[1]);
    if (crash && state === "starting") return end(jobs, `Python could not start here. ${crash}`);
    if (crash) return end(jobs.slice(0, 1), `Python crashed, and will start afresh. ${crash}`);
    if (state === "busy") jobs.shift()?.resolve(reply);
    state = "ready";
    proceed();
  };
  worker.postMessage(files);
  tellWaiting();
}

/** All the files that a worker needs. */
export async function pythonFiles() {
  const missing = BUILD.python.filter((path) => !fetched.has(path));
  const loads = missing.map((path) =>
    loadScript(path).then(() => (fetched.add(path), tellWaiting())),
  );
  await Promise.all(loads);
  return files;
}

export function warmUp() {
  if (state !== "off") return;
  state = "fetching";
  pythonFiles()
    .then(startWorker)
    .catch(() => end(jobs, "Python could not be loaded. Check the connection, and try again."));
}

/** @param {string} name @param {object} args @param {Call} [call] */
export async function call(name, args, { data, signal, onWait } = {}) {
  const bytes = await data?.arrayBuffer();
  if (signal?.aborted) throw new Refusal("Stopped.");
  const reply = await new Promise((resolve, reject) => {
    const job = {
      message: { request: JSON.stringify({ name, args }), bytes },
      onWait,
      resolve,
      reject,
    };
    signal?.addEventListener("abort", () => {
      if (state === "busy" && jobs[0] === job) return end([job], "Stopped.");
      jobs = jobs.filter((other) => other !== job);
      reject(new Refusal("Stopped."));
    });
    jobs.push(job);
    proceed();
  });
  return valueOf(reply);
}
