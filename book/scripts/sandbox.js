// Where a learner's code runs when it is marked. The code is untrusted.
//
// Each sandbox is a new frame with no origin, so it has none of the book's storage. The frame's
// Content-Security-Policy allows no request of any kind, and its worker inherits that policy.
import { html } from "../../cfs_model/course/web/dom.js";
import { pythonFiles } from "./python.js";

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; worker-src data:; " +
  "base-uri 'none'; form-action 'none'";
const RELAY = `onmessage = ({ data: files, ports: [port] }) => {
  const worker = new Worker("data:text/javascript;base64," + files.worker.join(""), { type: "module" });
  worker.onmessage = ({ data }) => port.postMessage(data);
  worker.onerror = () => port.postMessage({ crash: "Python stopped." });
  port.onmessage = ({ data }) => worker.postMessage(data);
  worker.postMessage(files);
};`;
const LONGEST_REPLY = 1_000_000; // characters

/** A Python that has run no code yet. `close` ends it, even in an endless loop. */
export async function openSandbox() {
  const files = await pythonFiles();
  const srcdoc = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>${RELAY}</${"script"}>`;
  const frame = html("iframe", { sandbox: "allow-scripts", hidden: true, srcdoc });
  await new Promise((onload) => document.body.append(Object.assign(frame, { onload })));
  const { port1: port, port2 } = new MessageChannel();
  /** @returns {Promise<any>} */
  const next = () => new Promise((resolve) => (port.onmessage = ({ data }) => resolve(data)));
  const close = () => (port.close(), frame.remove());
  frame.contentWindow?.postMessage(files, "*", [port2]);
  const { crash } = await next();
  if (crash) throw (close(), Error(`Python could not start in the sandbox. ${crash}`));

  /** The reply as text, or null if there is none in time. @param {object} args @param {number} ms */
  async function runCases(args, ms) {
    port.postMessage({ request: JSON.stringify({ name: "cases", args }) });
    const late = new Promise((resolve) => setTimeout(resolve, ms));
    const reply = (await Promise.race([next(), late]))?.reply;
    return typeof reply === "string" && reply.length <= LONGEST_REPLY ? reply : null;
  }
  return { runCases, close };
}
