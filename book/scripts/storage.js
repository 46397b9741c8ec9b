// The reader's work, in the browser's storage. This is a stored format: each value is JSON under
// "cfs-course/2/" and its key, where 2 is the format. CONTRIBUTING.md lists the keys.
import { FORMAT } from "../../cfs_model/course/web/exports.js";
import { fromFormat1 } from "./migration.js";

const PREFIX = `cfs-course/${FORMAT}/`;
const OLD_PREFIX = "cfs-course/1/";

/** @type {Map<string, unknown>} What the browser would not keep. It lasts while the page does. */
const unsaved = new Map();
/** @type {[() => void, string][]} */
const watchers = [];
/** @type {Map<string, unknown> | null} While slides are shown, this stands in for all saved work. */
let scratch = null;
export const changes = new EventTarget();

/** The page's head puts a stand-in in the place of a storage that is blocked. */
export function isBlocked() {
  return !(localStorage instanceof Storage);
}

export function isSaving() {
  return !isBlocked() && !unsaved.size;
}

/** @param {string} key */
function get(key) {
  if (scratch) return scratch.get(key) ?? null;
  return unsaved.has(key) ? unsaved.get(key) : stored(PREFIX + key);
}

/** @param {string} name */
function stored(name) {
  try {
    return JSON.parse(localStorage.getItem(name) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value */
function set(key, value) {
  if (scratch) return void scratch.set(key, value);
  unsaved.delete(key);
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else if (isBlocked()) unsaved.set(key, value);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    unsaved.set(key, value); // it is full
  }
  changes.dispatchEvent(new Event("change"));
}

/** @param {() => void} restore @param {string} prefix */
function watch(restore, prefix) {
  watchers.push([restore, prefix]);
  restore();
}

/** @param {string[]} keys */
function announce(keys) {
  for (const [restore, prefix] of watchers) {
    if (keys.some((key) => key.startsWith(prefix))) restore();
  }
}

/** @param {string} prefix */
function keysUnder(prefix) {
  const names = Object.keys(localStorage).filter((name) => name.startsWith(prefix));
  return names.map((name) => name.slice(prefix.length));
}

/** Each old item goes only once its new form is stored, so a full storage loses nothing. */
function migrate() {
  for (const key of keysUnder(OLD_PREFIX)) {
    const items = Object.entries(fromFormat1({ [key]: stored(OLD_PREFIX + key) }));
    for (const [newKey, value] of items) set(newKey, get(newKey) ?? value);
    if (!items.some(([newKey]) => unsaved.has(newKey))) localStorage.removeItem(OLD_PREFIX + key);
  }
}

/** @returns {Record<string, unknown>} */
export function allWork() {
  const keys = [...keysUnder(PREFIX), ...unsaved.keys()];
  return Object.fromEntries(keys.sort().map((key) => [key, get(key)]));
}

/** Set many values, and show them in the page. @param {Record<string, unknown>} work */
export function setAll(work) {
  for (const [key, value] of Object.entries(work)) set(key, value);
  announce(Object.keys(work));
}

/** A class must not see the presenter's own guesses, or change them. @param {boolean} isOn */
export function useScratch(isOn) {
  scratch = isOn ? new Map() : null;
  for (const [restore] of watchers) restore();
}

migrate();
addEventListener("storage", ({ key }) => {
  if (key?.startsWith(PREFIX)) announce([key.slice(PREFIX.length)]);
});

export const store = { get, set, watch };
