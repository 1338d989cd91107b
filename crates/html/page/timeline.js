// Which part of the timeline is in view, and how pointer and keys move it.
import { counterDetails, showDetails, spanDetails } from "page/details.js";
import { byId } from "page/dom.js";
import { firstWhere } from "page/model.js";
import { AXIS_HEIGHT, Frame, LABEL_WIDTH } from "page/paint.js";

/**
 * @import { Model, SpanRef } from "page/model.js"
 * @import { Matches } from "page/search.js"
 */

const SHORTEST_VIEW_NS = 20;
const REACH_PIXELS = 5;

export class Timeline {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.from = model.from;
    this.to = model.to;
    /** @type {?Matches} */
    this.matches = null;
    /** @type {?SpanRef} */
    this.selected = null;
    /** @type {?SpanRef} */
    this.hovered = null;
    this.isDirty = false;
    this.scroller = byId("scroller");
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("timeline"));

    const height = AXIS_HEIGHT + model.height;
    byId("extent").style.height = `${height}px`;
    this.scroller.style.height = `${Math.min(height, Math.max(240, Math.round(innerHeight * 0.62)))}px`;
    new ResizeObserver(() => this.redraw()).observe(this.scroller);
    matchMedia("(prefers-color-scheme: dark)").onchange = this.scroller.onscroll = () => this.redraw();
    this.listenToPointer();
    this.listenToKeys();
    this.fit();
  }

  get nsPerPixel() {
    return (this.to - this.from) / (this.scroller.clientWidth - LABEL_WIDTH);
  }

  /** @param {MouseEvent} pointer */
  timeAt(pointer) {
    return this.from + (pointer.offsetX - LABEL_WIDTH) * this.nsPerPixel;
  }

  listenToPointer() {
    const { canvas } = this;
    canvas.addEventListener("wheel", (wheel) => this.turn(wheel), { passive: false });
    canvas.onpointerdown = ({ pointerId }) => canvas.setPointerCapture(pointerId);
    canvas.onpointermove = (pointer) => {
      if (!pointer.buttons) return this.hover(pointer);
      this.pan(-pointer.movementX);
      this.scroller.scrollTop -= pointer.movementY;
      showDetails(null, pointer);
    };
    canvas.onpointerleave = (pointer) => {
      this.hovered = null;
      showDetails(null, pointer);
      this.redraw();
    };
    canvas.ondblclick = () => this.hovered && this.reveal(this.hovered, 0.05);
  }

  listenToKeys() {
    const step = () => this.scroller.clientWidth / 8;
    /** @type {Record<string, () => void>} */
    const actions = {
      w: () => this.zoom(1 / 1.5),
      s: () => this.zoom(1.5),
      a: () => this.pan(-step()),
      d: () => this.pan(step()),
      0: () => this.fit(),
    };
    byId("zoom-in").onclick = actions.w;
    byId("zoom-out").onclick = actions.s;
    byId("fit").onclick = actions[0];
    addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
      if (!(target instanceof HTMLInputElement || ctrlKey || metaKey || altKey)) actions[key.toLowerCase()]?.();
    });
  }

  /**
   * Over the labels, the wheel scrolls as usual.
   * @param {WheelEvent} wheel
   */
  turn(wheel) {
    if (wheel.offsetX < LABEL_WIDTH) return;
    wheel.preventDefault();
    if (wheel.shiftKey || Math.abs(wheel.deltaX) > Math.abs(wheel.deltaY)) this.pan(wheel.deltaX || wheel.deltaY);
    else this.zoom(Math.exp(wheel.deltaY / 300), this.timeAt(wheel));
    this.hover(wheel);
  }

  /** @param {MouseEvent} pointer */
  hover(pointer) {
    const { rows } = this.model;
    const y = pointer.offsetY - AXIS_HEIGHT + this.scroller.scrollTop;
    const row = rows[firstWhere(0, rows.length, (at) => rows[at].top + rows[at].height > y)];
    const ns = this.timeAt(pointer);
    let details = null;
    this.hovered = null;
    if (row?.top <= y && pointer.offsetY >= AXIS_HEIGHT && pointer.offsetX >= LABEL_WIDTH) {
      if (row.kind === "counter") details = counterDetails(row, ns);
      if ("starts" in row) {
        const distance = (/** @type {number} */ at) => Math.max(row.starts[at] - ns, ns - row.ends[at]);
        const next = Math.min(firstWhere(0, row.ends.length, (at) => row.ends[at] >= ns), row.ends.length - 1);
        const index = next > 0 && distance(next - 1) < distance(next) ? next - 1 : next;
        if (distance(index) <= REACH_PIXELS * this.nsPerPixel) {
          this.hovered = { row, index };
          details = spanDetails(this.model, this.hovered);
        }
      }
    }
    showDetails(details, pointer);
    this.redraw();
  }

  /**
   * The middle of the view stays within the trace.
   * @param {number} from
   * @param {number} length
   */
  show(from, length) {
    const kept = Math.max(SHORTEST_VIEW_NS, length);
    const middle = Math.max(this.model.from, Math.min(from + length / 2, this.model.to));
    this.from = middle - kept / 2;
    this.to = middle + kept / 2;
    this.redraw();
  }

  fit() {
    const whole = this.model.to - this.model.from;
    this.show(this.model.from - whole * 0.005, whole * 1.01);
  }

  /** @param {number} pixels */
  pan(pixels) {
    this.show(this.from + pixels * this.nsPerPixel, this.to - this.from);
  }

  /**
   * @param {number} factor
   * @param {number} pivot the time that stays in place
   */
  zoom(factor, pivot = (this.from + this.to) / 2) {
    const length = this.to - this.from;
    const allowed = Math.max(factor, SHORTEST_VIEW_NS / length);
    if (factor > 1 && length * factor > this.model.to - this.model.from) this.fit();
    else this.show(pivot - (pivot - this.from) * allowed, length * allowed);
  }

  /**
   * Selects a span and brings it to the middle.
   * @param {SpanRef} span
   * @param {number} margin the room on each side, in lengths of the span
   */
  reveal(span, margin) {
    const { row, index } = span;
    const own = row.ends[index] - row.starts[index];
    const length = own > 0 ? own * (1 + 2 * margin) : this.to - this.from;
    this.selected = span;
    this.show(row.starts[index] + (own - length) / 2, length);
    const { scrollTop, clientHeight } = this.scroller;
    if (row.top < scrollTop || AXIS_HEIGHT + row.top + row.height > scrollTop + clientHeight) {
      this.scroller.scrollTop = row.top - clientHeight / 2;
    }
  }

  redraw() {
    if (this.isDirty) return;
    this.isDirty = true;
    requestAnimationFrame(() => {
      this.isDirty = false;
      const { canvas, from, to, matches } = this;
      const { clientWidth: width, clientHeight: height, scrollTop: scroll } = this.scroller;
      Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
      const pixels = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
      if (canvas.width !== pixels.width || canvas.height !== pixels.height) Object.assign(canvas, pixels);
      const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
      const outlined = [this.selected, this.hovered];
      if (width > LABEL_WIDTH) new Frame(context, this.model, { from, to, width, height, scroll, matches, outlined }).paint();
    });
  }
}
