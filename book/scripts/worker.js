// The worker that runs Pyodide. Its first message holds every file, gzipped and in base64, since a
// page that was opened from a file cannot fetch one. Each later message is a call.

const NOWHERE = "https://python.invalid/"; // Pyodide wants an address, and never reaches it

/** WebKit cannot read a Blob in this worker, so all data comes as text or as bytes. */
function unpack(/** @type {string[]} */ parts) {
  const packed = atob(parts.join(""));
  const bytes = new Uint8Array(packed.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = packed.charCodeAt(i);
  return new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
}

/** @param {Record<string, string[]>} files */
async function start(files) {
  /** @param {string} name */
  async function open(name) {
    const headers = { "Content-Type": name.endsWith(".wasm") ? "application/wasm" : "text/plain" };
    return new Response(unpack(files[name]), { headers });
  }
  /** @param {string} name */
  async function importModule(name) {
    return import(`data:text/javascript,${encodeURIComponent(await (await open(name)).text())}`);
  }
  globalThis.fetch = (address) => open(String(address).replace(NOWHERE, ""));

  const modules = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(importModule));
  const [{ loadPyodide }, { default: createPyodideModule }] = modules;
  const pyodide = await loadPyodide({ indexURL: NOWHERE, createPyodideModule });
  pyodide.setStdin({ error: true });
  const course = await (await open("course.zip")).arrayBuffer();
  pyodide.FS.writeFile("/course.zip", new Uint8Array(course));
  return pyodide.runPython(`
import sys
sys.path.append("/course.zip")
from cfs_model.course.display.calls import call
lambda request, data, progress: call(request, data.to_bytes(), progress=progress)`);
}

/** @param {string} what @param {number} done @param {number} total */
const tell = (what, done, total) => postMessage({ progress: [`${what}…`, done / total] });

/** @type {((request: string, data: Uint8Array, progress: typeof tell) => string) | undefined} */
let call;

onmessage = async ({ data: message }) => {
  try {
    if (call) {
      const data = new Uint8Array(message.bytes ?? 0);
      return postMessage({ reply: call(message.request, data, tell) });
    }
    call = await start(message);
    postMessage({});
  } catch (error) {
    postMessage({ crash: String(error).slice(-200) });
  }
};
