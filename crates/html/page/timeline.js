// Which part of the trace is in view, the tile that shows it, and what lies where.
import { callOf, resolve } from "page/calls.js";
import { attend, byId } from "page/dom.js";
import { Labels } from "page/labels.js";
import { AXIS_HEIGHT, HEADING_HEIGHT, Layout, sectionKey, slotOf } from "page/layout.js";
import { Frame } from "page/paint.js";
import { KINDS } from "page/tile.js";

/**
 * @import { Placed } from "page/layout.js"
 * @import { State, Store } from "page/state.js"
 * @import { Tile } from "page/tile.js"
 * @import { Call, CallRef, Outline, Span, TileRequest } from "page/types.js"
 */

const SHORTEST_VIEW_NS = 20;
/** The room on each side of a call that is jumped to, in lengths of the call. */
const MARGIN = 0.1;
/** A tile reaches this share of the view beyond each side, so that a pan shows no gap. */
const TILE_MARGIN = 0.3;
const GRAIN_PIXELS = 1.5;

export class Timeline {
  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    this.scroller = byId("scroller");
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("timeline"));
    this.labels = new Labels(store);
    /** @type {Map<string, number>} */
    this.moreRows = new Map();
    this.layout = this.layOut();
    /** @type {?{request: TileRequest, outline: Outline, tile: ?Tile}} */
    this.loaded = null;
    this.isLoading = false;
    this.isDirty = false;
    /** @type {?CallRef} */
    this.hovered = null;
    /** Counts selections, so that a slow answer cannot replace a later one. */
    this.selections = 0;

    store.watch(["outline"], (before) => this.follow(before));
    store.watch(["outline", "collapsed", "pinned"], () => this.layOut());
    store.watch(["view", "call", "found", "span"], () => this.redraw());
    new ResizeObserver(() => requestAnimationFrame(() => this.layOut())).observe(this.scroller);
    matchMedia("(prefers-color-scheme: dark)").onchange = this.scroller.onscroll = () => this.redraw();
  }

  /** @returns {Layout} */
  layOut() {
    const labelWidth = Math.round(Math.max(96, Math.min(this.scroller.clientWidth * 0.17, 220)));
    this.layout = new Layout(this.store.state, labelWidth, this.moreRows);
    byId("extent").style.height = `${AXIS_HEIGHT + this.layout.height}px`;
    byId("labels").style.setProperty("--width", `${labelWidth}px`);
    byId("hint").classList.toggle("scrolls", this.scrolls);
    this.redraw();
    return this.layout;
  }

  /** Whether there are more tracks than fit. */
  get scrolls() {
    return this.scroller.scrollHeight > this.scroller.clientHeight + 1;
  }

  /** @returns {Span} */
  get whole() {
    const { from, to } = this.store.state.outline;
    const margin = Math.max((to - from) * 0.005, SHORTEST_VIEW_NS / 2);
    return [from - margin, to + margin];
  }

  get view() {
    return this.store.state.view ?? this.whole;
  }

  get length() {
    return this.view[1] - this.view[0];
  }

  get nsPerPixel() {
    return this.length / Math.max(1, this.scroller.clientWidth - this.layout.labelWidth);
  }

  get grain() {
    return Math.max(1, this.nsPerPixel * GRAIN_PIXELS);
  }

  get tile() {
    return this.loaded?.tile ?? null;
  }

  get placed() {
    return this.layout.placed(this.scroller.scrollTop, this.scroller.clientHeight);
  }

  /** @param {number} x from the canvas's left edge */
  timeAt(x) {
    return this.view[0] + (x - this.layout.labelWidth) * this.nsPerPixel;
  }

  /**
   * @param {number} y from the canvas's upper edge
   * @returns {Placed | undefined}
   */
  bandAt(y) {
    return y < AXIS_HEIGHT ? undefined : this.placed.findLast((it) => it.y <= y && y < it.y + it.band.height);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} reach in pixels
   */
  callAt(x, y, reach) {
    const placed = this.bandAt(y);
    if (placed?.band.kind !== "track" || x < this.layout.labelWidth) return null;
    const { track, slots } = placed.band;
    const slot = slots.findLast(({ offset }) => placed.y + offset <= y) ?? slots[0];
    const row = slot && this.tile?.tracks.get(track.id)?.[slot.kind][slot.position];
    if (!row?.length || y > placed.y + slot.offset + slot.height + reach) return null;
    const ns = this.timeAt(x);
    const index = row.nearest(ns);
    return row.distance(index, ns) <= reach * this.nsPerPixel ? callOf({ row, index }) : null;
  }

  /**
   * The view stays within the trace.
   * @param {number} from
   * @param {number} length
   */
  show(from, length) {
    const [first, last] = this.whole;
    if (length >= last - first) return this.fit();
    const kept = Math.max(SHORTEST_VIEW_NS, length);
    const start = Math.max(first, Math.min(from + (length - kept) / 2, last - kept));
    this.store.update({ view: [start, start + kept] });
  }

  fit() {
    this.store.update({ view: null });
  }

  /** @param {number} pixels */
  pan(pixels) {
    if (this.store.state.view) this.show(this.view[0] + pixels * this.nsPerPixel, this.length);
  }

  /**
   * @param {number} factor
   * @param {number} pivot the time that stays in place
   */
  zoom(factor, pivot = this.view[0] + this.length / 2) {
    const allowed = Math.max(factor, SHORTEST_VIEW_NS / this.length);
    this.show(pivot - (pivot - this.view[0]) * allowed, this.length * allowed);
  }

  /**
   * Fills the view with a stretch of time. An instant is only brought to the middle.
   * @param {number} start
   * @param {number} end
   */
  zoomTo(start, end) {
    const [from, to] = [Math.max(start, this.whole[0]), Math.min(end, this.whole[1])];
    const length = to > from ? (to - from) * (1 + 2 * MARGIN) : this.length;
    this.show((from + to - length) / 2, length);
  }

  /**
   * Selects a call once it has been found.
   * @param {Promise<?Call> | ?Call} finding
   * @param {"stay" | "pan" | "zoom"} motion
   */
  async select(finding, motion) {
    const turn = ++this.selections;
    const call = await finding;
    if (turn !== this.selections || (!call && motion !== "stay")) return;
    this.store.update({ call });
    if (!call || motion === "stay") return;
    if (motion === "zoom") this.zoomTo(call.start, call.end);
    else if (!this.shows(call)) this.show(call.start - this.length / 2, this.length);
    this.scrollTo(call);
  }

  /** @param {CallRef} call */
  shows({ start, end }) {
    return start <= this.view[1] && end >= this.view[0];
  }

  /**
   * Opens a call's rank if it is collapsed, and brings its row into sight.
   * @param {CallRef} call
   */
  scrollTo(call) {
    const { outline, collapsed } = this.store.state;
    const process = outline.processes.find(({ tracks }) => tracks.some(({ id }) => id === call.track));
    if (process && collapsed.includes(sectionKey(process))) {
      this.store.update({ collapsed: collapsed.filter((key) => key !== sectionKey(process)) });
    }
    const band = this.layout.tracks.get(call.track);
    const slot = band && slotOf(band, this.tile, call);
    const { scrollTop, clientHeight } = this.scroller;
    const fixed = this.layout.fixedHeight(clientHeight);
    if (!band || !slot || band.top < fixed) return;
    const top = band.top + slot.offset;
    if (top < scrollTop + fixed + HEADING_HEIGHT || AXIS_HEIGHT + top + slot.height > scrollTop + clientHeight) {
      this.scroller.scrollTop = top - (fixed + clientHeight - AXIS_HEIGHT) / 2;
    }
  }

  /**
   * A view that holds the end of a live trace moves along with it.
   * @param {State} before
   */
  follow(before) {
    const { outline, view, call } = this.store.state;
    if (view && outline.isLive && view[1] >= before.outline.to)
      this.show(view[0] + outline.to - before.outline.to, this.length);
    if (call && call.end >= before.outline.to && outline !== before.outline) {
      const turn = this.selections;
      const renew = (/** @type {?Call} */ call) => turn === this.selections && this.store.update({ call });
      attend(resolve(this.store.source, call).then(renew));
    }
  }

  /** Asks for another tile if the one at hand does not cover the view, or is too coarse. */
  load() {
    const { source, state } = this.store;
    const [from, to] = this.view;
    // The source holds only one search, so an earlier one is not asked for again.
    const query = state.found?.query === state.query ? state.query : "";
    const bands = this.placed.map(({ band }) => band);
    const threads = bands.flatMap((band) =>
      band.kind === "track" ? [band.track.threadId] : band.kind === "counter" ? band.counter.threadIds : [],
    );
    const covers = (/** @type {TileRequest} */ had) =>
      had.from <= from &&
      had.to >= to &&
      had.grain <= 1.5 * this.grain &&
      threads.every((id) => had.threads.includes(id));
    const { loaded } = this;
    const isCurrent = loaded?.outline === state.outline && loaded.request.query === query;
    if (this.isLoading || (isCurrent && (!source.isServed || covers(loaded.request)))) return;

    const margin = this.length * TILE_MARGIN;
    const request = { threads: [...new Set(threads)], from: from - margin, to: to + margin, grain: this.grain, query };
    this.isLoading = true;
    let { tile } = this;
    const asking = source.tile(request).then((answer) => (tile = answer));
    attend(
      // After a failure the old tile stays, and is not asked for again until the view moves.
      asking.finally(() => {
        this.isLoading = false;
        this.loaded = { request, outline: state.outline, tile };
        this.makeRoomForRows();
        this.paint();
      }),
    );
  }

  /** A finer tile may need more rows: overlapping ranges that were merged are now apart. */
  makeRoomForRows() {
    let hasGrown = false;
    for (const [id, rows] of this.tile?.tracks ?? []) {
      const slots = this.layout.tracks.get(id)?.slots;
      for (const kind of KINDS) {
        if (!slots || rows[kind].length <= slots.filter((slot) => slot.kind === kind).length) continue;
        this.moreRows.set(`${id} ${kind}`, rows[kind].length);
        hasGrown = true;
      }
    }
    if (hasGrown) this.layOut();
  }

  redraw() {
    if (this.isDirty) return;
    this.isDirty = true;
    requestAnimationFrame(() => {
      this.isDirty = false;
      this.paint();
    });
  }

  paint() {
    const { canvas, placed, tile, hovered } = this;
    const { clientWidth: width, clientHeight: height } = this.scroller;
    const left = this.layout.labelWidth;
    if (width <= left) return;
    byId("stage").style.height = `${height}px`;
    const pixels = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    if (canvas.width !== pixels.width || canvas.height !== pixels.height) Object.assign(canvas, pixels);
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    const [from, to] = this.view;
    const isSearching = Boolean(this.store.state.found && this.loaded?.request.query);
    new Frame(context, this.store.state, { from, to, left, width, height, placed, tile, isSearching, hovered }).paint();
    this.labels.show(placed);
    this.load();
  }
}
