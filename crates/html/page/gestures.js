// How the wheel, a mouse and fingers move the timeline, select in it and measure it.
import { resolve } from "page/calls.js";
import { hideCard, showCallCard, showCounterCard } from "page/details.js";
import { attend, byId } from "page/dom.js";
import { AXIS_HEIGHT } from "page/layout.js";

/**
 * @import { Timeline } from "page/timeline.js"
 * @typedef {{x: number, y: number}} Point
 */

/** How far from an event a pointer may be, and how far it may move in a click. In pixels. */
const REACH = { mouse: 5, touch: 12 };
const PIXELS_PER_WHEEL_LINE = 33;
const DOUBLE_TAP_MS = 350;

/** @param {PointerEvent | WheelEvent} event */
function reachOf(event) {
  return "pointerType" in event && event.pointerType === "touch" ? REACH.touch : REACH.mouse;
}

export class Gestures {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.store = timeline.store;
    /** @type {Map<number, Point>} Where each pressed pointer was last. */
    this.pointers = new Map();
    /** @type {?{origin: Point, ns: number, measures: boolean, hasMoved: boolean}} */
    this.press = null;
    this.isTouched = false;
    this.lastTap = { x: 0, y: 0, ms: -Infinity };

    const { canvas } = timeline;
    byId("stage").addEventListener("wheel", (wheel) => this.turn(wheel), { passive: false });
    canvas.onpointerdown = (event) => this.down(event);
    canvas.onpointermove = (event) => (this.pointers.has(event.pointerId) ? this.drag(event) : this.hover(event));
    canvas.onpointerup = canvas.onpointercancel = (event) => this.up(event);
    canvas.onpointerleave = (event) => event.pointerType === "touch" || this.unhover();
    // Only some browsers send this for two taps, so `click` looks for those itself.
    canvas.ondblclick = (event) => this.isTouched || this.zoomToCall(this.pointOf(event), REACH.mouse);
    byId("measure").onclick = () => (this.isMeasuring = !this.isMeasuring);
    // What was under the pointer is no longer there, or no longer what the user asks about.
    this.store.watch(["view", "call"], () => this.unhover());
    timeline.scroller.addEventListener("scroll", () => this.unhover());
  }

  get isMeasuring() {
    return byId("measure").ariaPressed === "true";
  }

  set isMeasuring(isOn) {
    byId("measure").ariaPressed = String(isOn);
  }

  /** @param {MouseEvent} event */
  pointOf({ clientX, clientY }) {
    const { left, top } = this.timeline.canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /**
   * The wheel zooms, unless there are tracks to scroll to. A pinch on a touchpad comes with Ctrl.
   * @param {WheelEvent} wheel
   */
  turn(wheel) {
    const { timeline } = this;
    const { x, y } = this.pointOf(wheel);
    const scale = wheel.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE;
    const [across, down] = [wheel.deltaX * scale, wheel.deltaY * scale];
    const isPlainZoom = x >= timeline.layout.labelWidth && (!timeline.scrolls || y < AXIS_HEIGHT);
    if (wheel.shiftKey || Math.abs(across) > Math.abs(down)) timeline.pan(across || down);
    else if (wheel.ctrlKey || wheel.metaKey || isPlainZoom) timeline.zoom(Math.exp(down / 300), timeline.timeAt(x));
    else return;
    wheel.preventDefault();
  }

  /** @param {PointerEvent} event */
  down(event) {
    if (event.button !== 0) return;
    this.isTouched = event.pointerType === "touch";
    hideCard();
    const origin = this.pointOf(event);
    this.timeline.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, origin);
    const measures = event.shiftKey || this.isMeasuring || origin.y < AXIS_HEIGHT;
    // A second finger makes it a pinch.
    this.press =
      this.pointers.size > 1 ? null : { origin, ns: this.timeline.timeAt(origin.x), measures, hasMoved: false };
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const { timeline, press, pointers } = this;
    const [before, now] = [pointers.get(event.pointerId) ?? this.pointOf(event), this.pointOf(event)];
    if (press && !press.hasMoved && Math.hypot(now.x - press.origin.x, now.y - press.origin.y) < reachOf(event)) return;
    if (press) press.hasMoved = true;
    pointers.set(event.pointerId, now);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const apart = (/** @type {Point} */ point) => Math.max(REACH.touch, Math.abs(point.x - other.x));
      timeline.zoom(apart(before) / apart(now), timeline.timeAt(other.x));
    } else if (press?.measures) {
      const { from, to } = this.store.state.outline;
      const [a, b] = [press.ns, timeline.timeAt(now.x)].map((ns) => Math.round(Math.max(from, Math.min(ns, to))));
      this.store.update({ span: [Math.min(a, b), Math.max(a, b)] });
    } else {
      timeline.pan(before.x - now.x);
      // The browser scrolls for a finger.
      if (event.pointerType !== "touch") timeline.scroller.scrollTop += before.y - now.y;
    }
  }

  /** @param {PointerEvent} event */
  up(event) {
    const { press } = this;
    this.pointers.delete(event.pointerId);
    this.press = null;
    if (!press || event.type === "pointercancel") return;
    if (press.hasMoved) this.isMeasuring = false;
    else this.click(press.origin, event);
  }

  /**
   * @param {Point} point
   * @param {PointerEvent} event
   */
  click(point, event) {
    const { timeline, lastTap } = this;
    if (point.y < AXIS_HEIGHT) return this.store.update({ span: null, isLimited: false });
    if (this.isTouched) {
      this.lastTap = { ...point, ms: event.timeStamp };
      const isNear = Math.hypot(point.x - lastTap.x, point.y - lastTap.y) < 2 * REACH.touch;
      if (isNear && event.timeStamp - lastTap.ms < DOUBLE_TAP_MS) return this.zoomToCall(point, REACH.touch);
    }
    // A finger cannot point, so a tap shows a counter's value.
    if (timeline.bandAt(point.y)?.band.kind === "counter") return this.hover(event);
    const call = timeline.callAt(point.x, point.y, reachOf(event));
    // A coarse tile may lack its payload and its parents' names.
    attend(timeline.select(call?.count === 1 ? resolve(this.store.source, call) : call, "stay"));
  }

  /**
   * @param {Point} point
   * @param {number} reach
   */
  zoomToCall({ x, y }, reach) {
    const call = this.timeline.callAt(x, y, reach);
    if (call) this.timeline.zoomTo(call.start, call.end);
  }

  /** @param {PointerEvent} event */
  hover(event) {
    const { timeline } = this;
    const { x, y } = this.pointOf(event);
    const band = timeline.bandAt(y)?.band;
    const call = event.pointerType === "touch" ? null : timeline.callAt(x, y, REACH.mouse);
    timeline.canvas.classList.toggle("ruler", y < AXIS_HEIGHT);
    hideCard();
    if (call) showCallCard(call, this.store.state.outline, event);
    if (band?.kind === "counter") showCounterCard(band, timeline.tile, timeline.timeAt(x), event);
    timeline.hovered = call;
    timeline.redraw();
  }

  unhover() {
    hideCard();
    this.timeline.hovered = null;
    this.timeline.redraw();
  }
}
