// What the parts of the page share. Each changes it through `update`, and hears of the others' changes.

/**
 * @import { Call, Found, Outline, Source, Span, Table } from "page/types.js"
 * @typedef {object} State
 * @property {Outline} outline
 * @property {?Span} view null shows the whole trace, however it grows
 * @property {?Call} call the selection
 * @property {string} query
 * @property {?(Found & {query: string})} found the last search that has finished
 * @property {?Span} span what has been measured
 * @property {boolean} isLimited whether the summary covers only the span
 * @property {Table} table
 * @property {string[]} collapsed
 * @property {string[]} pinned
 */

export class Store {
  /**
   * @param {Source} source
   * @param {Outline} outline
   */
  constructor(source, outline) {
    this.source = source;
    /** @type {Readonly<State>} */
    this.state = {
      outline,
      view: null,
      call: null,
      query: "",
      found: null,
      span: null,
      isLimited: false,
      table: "names",
      collapsed: [],
      pinned: [],
    };
    /** @type {[keys: (keyof State)[], listener: (before: State) => void][]} */
    this.listeners = [];
  }

  /** @param {Partial<State>} changes */
  update(changes) {
    const before = this.state;
    const after = (this.state = { ...before, ...changes });
    for (const [keys, listener] of this.listeners) {
      if (keys.some((key) => after[key] !== before[key])) listener(before);
    }
  }

  /**
   * Calls the listener now, and whenever one of these changes.
   * @param {(keyof State)[]} keys
   * @param {(before: State) => void} listener
   */
  watch(keys, listener) {
    this.listeners.push([keys, listener]);
    listener(this.state);
  }
}

/**
 * Whether a live trace has gained ranges or marks.
 * @param {Outline} before
 * @param {Outline} after
 */
export function hasGrown(before, after) {
  return !before.isSketch && before.ranges + before.marks !== after.ranges + after.marks;
}

/**
 * Makes a function that repeats some work when asked, but idles four times as long as it took. So
 * following a long live trace does not keep the machine busy.
 * @param {() => Promise<unknown>} work
 */
export function paced(work) {
  let [isResting, isWanted] = [false, false];
  return async function run() {
    isWanted = isResting;
    if (isResting) return;
    isResting = true;
    const began = performance.now();
    await work();
    setTimeout(
      () => {
        isResting = false;
        if (isWanted) run();
      },
      4 * (performance.now() - began),
    );
  };
}
