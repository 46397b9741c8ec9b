// What a box or the playground needs of its surroundings. The book and a notebook each supply it.

/**
 * @typedef {object} Call
 * @property {Blob} [data] A box's text or file.
 * @property {AbortSignal} [signal] Ends the call.
 * @property {(words: string, fraction?: number) => void} [onWait] Told why a call takes time.
 *
 * @typedef {object} Store Keeps JSON values. Null removes one.
 * @property {(key: string) => any} get
 * @property {(key: string, value: unknown) => void} set
 * @property {(restore: () => void, prefix: string) => void} watch Calls `restore` now, and when a
 *   key with this prefix is imported, cleared, or changed in another tab.
 *
 * @typedef {object} Host
 * @property {(name: string, args: object, call?: Call) => Promise<any>} call Into calls.py.
 * @property {() => void} warmUp The reader will soon need Python.
 * @property {Store} store
 * @property {boolean} isNotebook
 * @property {string} promise Where the reader's text goes, in a sentence.
 * @property {string} root The book's address, if this is the book.
 */

/** Python's refusal, or a failure to reach it. */
export class Refusal extends Error {
  /** @param {string} message @param {string} [key] The field that is at fault. */
  constructor(message, key = "") {
    super(message);
    this.key = key;
  }
}

/** @param {string} reply As calls.py writes it. */
export function valueOf(reply) {
  const { value, error, key } = JSON.parse(reply);
  if (error !== undefined) throw new Refusal(error, key);
  return value;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
