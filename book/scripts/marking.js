// The page "Mark hand-ins": from a folder of exports to results. It never writes to the storage.
import { messageOf } from "../../cfs_model/course/web/host.js";
import { call } from "./python.js";
import { openSandbox } from "./sandbox.js";
import { readExport } from "./work.js";

const CODE_SECONDS = 10;
const MARKING_SECONDS = 120;
const LONGEST_CODE = 20_000; // characters, as in the book's editor

/**
 * @typedef {{ key: string, title: string, imports: string, cases: string[], needs: string[],
 *   solutions: string[] }} Test As in marking/code_tests.py.
 * @typedef {{ title: string, text: string, passed: boolean, reply: string }} Item
 * @typedef {{ columns: Record<string, string | number>, items: Item[],
 *   written: Record<string, string>, notes: string[] }} Result As in marking/results.py.
 * @typedef {{ name: string, file: string, result: Result }} Row
 * @typedef {{ path: string, file: File }} HandIn
 */

/** The sandbox gets the cases, and never their answers.
 * @param {Record<string, unknown>} work @param {Test[]} tests */
async function runCode(work, tests) {
  /** @type {Record<"replies" | "faults", Record<string, string>>} */
  const found = { replies: {}, faults: {} };
  const codeOf = (/** @type {string} */ key) => (typeof work[key] === "string" ? [work[key]] : []);
  let sandbox;
  for (const { key, imports, cases, needs, solutions } of tests) {
    const [code] = codeOf(key);
    if (code === undefined) continue;
    if (code.length > LONGEST_CODE) {
      found.faults[key] = `It is over the limit of ${LONGEST_CODE} characters.`;
      continue;
    }
    sandbox ??= await openSandbox();
    const earlier = [...needs.flatMap(codeOf), ...solutions];
    const reply = await sandbox.runCases({ imports, code, cases, earlier }, 1000 * CODE_SECONDS);
    if (reply !== null) {
      found.replies[key] = reply;
      continue;
    }
    found.faults[key] = `It crashed, or did not finish within ${CODE_SECONDS} seconds.`;
    sandbox.close();
    sandbox = undefined;
  }
  sandbox?.close();
  return found;
}

/** @param {HandIn} handIn @param {Test[]} tests @returns {Promise<Row>} */
async function markOne({ path, file }, tests) {
  let name = "";
  try {
    const work = await readExport(file);
    name = typeof work.name === "string" ? work.name.trim().slice(0, 100) : "";
    const args = { work, tests, ...(await runCode(work, tests)) };
    const signal = AbortSignal.timeout(1000 * MARKING_SECONDS);
    return { name, file: path, result: await call("mark", args, { signal }) };
  } catch (error) {
    const notes = [`Not marked: ${messageOf(error).replace(/\.$/, "")}.`];
    return { name, file: path, result: { columns: {}, items: [], written: {}, notes } };
  }
}

/**
 * Two are marked at a time, so that one's sandbox starts while the other's YAML is scored.
 * @param {HandIn[]} handIns @param {object[]} exercises @param {string} seed
 * @param {(done: number) => void} onProgress
 */
export async function markAll(handIns, exercises, seed, onProgress) {
  /** @type {Test[]} */
  const tests = await call("tests", { exercises, seed });
  /** @type {Row[]} */
  const rows = [];
  const waiting = [...handIns];
  async function work() {
    for (let next; (next = waiting.shift());) onProgress(rows.push(await markOne(next, tests)));
  }
  await Promise.all([work(), work()]);
  rows.sort((a, b) => a.name.localeCompare(b.name) || a.file.localeCompare(b.file));
  /** @type {{ notes: string[], csv: string }} */
  const { notes, csv } = await call("gradebook", { rows, titles: tests.map((t) => t.title), seed });
  rows.forEach((row, place) => (row.result.notes = [notes[place]]));
  return { rows, csv };
}
