// The search box, and going from match to match.
import { resolve } from "page/calls.js";
import { attend, byId, setText } from "page/dom.js";
import { counted, number } from "page/format.js";
import { hasGrown, paced } from "page/state.js";

/**
 * @import { Timeline } from "page/timeline.js"
 * @import { CallRef, Step } from "page/types.js"
 */

/** How many matches that start together are looked through for the selection. */
const MOST_TIES = 20;

/**
 * @param {?CallRef} left
 * @param {?CallRef} right
 */
function isSame(left, right) {
  return Boolean(left && right && left.track === right.track && left.lane === right.lane && left.start === right.start);
}

export class Search {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    const { store } = timeline;
    this.timeline = timeline;
    this.store = store;
    /** @type {?Step} The selection's place among the matches. */
    this.place = null;
    /** The search or the step that was last asked for. */
    this.work = Promise.resolve();

    const input = /** @type {HTMLInputElement} */ (byId("search"));
    input.oninput = () => store.update({ query: input.value.trim() });
    input.onkeydown = ({ key, shiftKey, isComposing }) => key !== "Enter" || isComposing || this.step(!shiftKey);
    byId("previous").onclick = () => this.step(false);
    byId("next").onclick = () => this.step(true);
    store.watch(["query"], () => {
      if (input.value.trim() !== store.state.query) input.value = store.state.query;
      this.work = attend(this.find());
    });
    const findAgain = paced(() => attend(this.find()));
    store.watch(
      ["outline"],
      (before) => store.state.query && hasGrown(before.outline, store.state.outline) && findAgain(),
    );
    store.watch(["found", "call"], () => attend(this.findPlace()));
    store.watch(["query", "found", "call"], () => this.show());
  }

  async find() {
    const {
      source,
      state: { query },
    } = this.store;
    const found = query ? { ...(await source.search(query)), query } : null;
    if (query !== this.store.state.query) return;
    if (query !== this.store.state.found?.query) this.place = null;
    this.store.update({ found });
  }

  /**
   * Goes on from the selection if that is a match in view, and else starts from the view's edge.
   * @param {boolean} forward
   */
  step(forward) {
    const { timeline, store } = this;
    const go = async () => {
      const { query, found, call } = store.state;
      if (found?.query !== query || !found.count) return;
      await this.findPlace();
      const edge = Math.round(timeline.view[forward ? 0 : 1]);
      const goesOn = call && timeline.shows(call) && isSame(call, this.place?.call ?? null);
      const from = goesOn ? call : { track: null, lane: 0, start: edge, end: edge };
      this.place = await store.source.step(found.query, from, forward);
      if (this.place) await timeline.select(resolve(store.source, this.place.call), "zoom");
      this.show();
    };
    this.work = attend(this.work.then(go));
  }

  /** Finds out which match the selection is, if it was not reached by a step. */
  async findPlace() {
    const { query, found, call } = this.store.state;
    if (found?.query !== query || !found.count || !call || isSame(call, this.place?.call ?? null)) return;
    let step = await this.store.source.step(found.query, { ...call, track: null }, true);
    for (let ties = 0; step?.call.start === call.start && !isSame(step.call, call) && ties < MOST_TIES; ties++) {
      step = await this.store.source.step(found.query, step.call, true);
    }
    if (this.store.state.call === call && this.store.state.found === found) this.place = step;
    this.show();
  }

  show() {
    const { query, found, call } = this.store.state;
    const isPlaced = isSame(call, this.place?.call ?? null);
    let text = query ? "Searching…" : "";
    if (found?.query === query) {
      const position = this.place?.position;
      text = isPlaced
        ? `${position ? number(position) : "one"} of ${number(found.count)}`
        : counted(found.count, "match");
    }
    setText("matches", text);
    for (const id of ["previous", "next"]) byId(id).toggleAttribute("disabled", !found?.count);
  }
}
