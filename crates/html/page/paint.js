// Draws one frame. The work depends on the pixels in view, not on the number of spans.
import { counted, duration, instant, number } from "page/format.js";
import { FLAGS, firstWhere, spanAt, styleIndex } from "page/model.js";

/**
 * @import { CounterRow, Model, Row, SpanRef, SpanRow } from "page/model.js"
 * @import { Matches } from "page/search.js"
 * @typedef {{from: number, to: number, width: number, height: number, scroll: number,
 *   matches: ?Matches, outlined: (?SpanRef)[]}} View
 */

export const LABEL_WIDTH = 190;
export const AXIS_HEIGHT = 24;
const FONT = "12px system-ui, sans-serif";
const SLIVER = 3;
const NARROWEST_LABEL = 24;

/**
 * As `firstWhere`, and quicker when the answer is close to `low`.
 * @param {number} low
 * @param {number} high
 * @param {(position: number) => boolean} isReached
 */
function firstNear(low, high, isReached) {
  let stride = 1;
  for (; low + stride < high && !isReached(low + stride - 1); stride *= 2) low += stride;
  return firstWhere(low, Math.min(high, low + stride), isReached);
}

export class Frame {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Model} model
   * @param {View} view
   */
  constructor(context, model, view) {
    this.context = context;
    this.model = model;
    this.view = view;
    this.nsPerPixel = (view.to - view.from) / (view.width - LABEL_WIDTH);
    const theme = getComputedStyle(context.canvas);
    this.color = (/** @type {string} */ name) => theme.getPropertyValue(`--${name}`);
  }

  /** @param {number} ns */
  x(ns) {
    return LABEL_WIDTH + (ns - this.view.from) / this.nsPerPixel;
  }

  /** @param {Row} row */
  y(row) {
    return AXIS_HEIGHT + row.top - this.view.scroll;
  }

  paint() {
    const { context, view } = this;
    const { rows } = this.model;
    const first = firstWhere(0, rows.length, (at) => this.y(rows[at]) + rows[at].height > 0);
    const shown = rows.slice(first, firstWhere(first, rows.length, (at) => this.y(rows[at]) > view.height));
    const ticks = this.ticks();
    context.font = FONT;
    context.textBaseline = "middle";
    this.box(this.color("panel"), 0, 0, view.width, view.height);
    for (const { x } of ticks) this.box(this.color("band"), x, 0, 1, view.height);

    for (const row of shown) {
      if (row.kind === "counter") this.counter(row);
      if (!("starts" in row)) continue;
      context.globalAlpha = view.matches ? 0.16 : 1;
      this.spans(row, null);
      context.globalAlpha = 1;
      const matching = view.matches?.byRow.get(row);
      if (matching) this.spans(row, matching);
    }
    for (const span of view.outlined) if (span) this.outline(span);

    this.box(this.color("panel"), 0, 0, LABEL_WIDTH, view.height);
    this.box(this.color("line"), LABEL_WIDTH - 1, 0, 1, view.height);
    for (const row of shown) this.label(row);
    this.axis(ticks);
  }

  /**
   * @param {string} fill
   * @param {[x: number, y: number, width: number, height: number]} area
   */
  box(fill, ...area) {
    this.context.fillStyle = fill;
    this.context.fillRect(...area);
  }

  /**
   * Writes as much of `text` as fits into `room`, and returns the width that it took.
   * @param {string} text
   * @param {string} ink
   * @param {number} x
   * @param {number} y
   * @param {number} room
   */
  write(text, ink, x, y, room) {
    const width = this.context.measureText(text).width;
    const fitting = Math.floor((text.length * (room - 10)) / width);
    if (width > room && fitting < 2) return room;
    this.context.fillStyle = ink;
    this.context.fillText(width > room ? `${text.slice(0, fitting)}…` : text, x, y, room);
    return Math.min(width, room);
  }

  ticks() {
    const { from, to } = this.view;
    const wanted = Math.max(1, this.nsPerPixel * 110);
    const power = 10 ** Math.floor(Math.log10(wanted));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= wanted) ?? 10);
    const ticks = [];
    for (let count = Math.max(0, Math.ceil(from / step)); count * step <= to && ticks.length < 200; count++) {
      ticks.push({ x: Math.round(this.x(count * step)), text: instant(count * step, step, to) });
    }
    return ticks;
  }

  /** @param {{x: number, text: string}[]} ticks */
  axis(ticks) {
    const { width, from, to } = this.view;
    const ink = this.color("muted");
    this.box(this.color("panel"), 0, 0, width, AXIS_HEIGHT);
    this.box(this.color("line"), 0, AXIS_HEIGHT - 1, width, 1);
    this.write(`${duration(to - from)} in view`, ink, 10, AXIS_HEIGHT / 2, LABEL_WIDTH - 20);
    for (const { x, text } of ticks) {
      this.box(this.color("line"), x, 6, 1, AXIS_HEIGHT - 6);
      if (x + 5 + this.context.measureText(text).width < width) this.write(text, ink, x + 5, AXIS_HEIGHT / 2, width);
    }
  }

  /** @param {Row} row */
  label(row) {
    const { width } = this.view;
    const y = this.y(row);
    if (row.kind === "process") {
      this.box(this.color("band"), 0, y, width, row.height);
      this.context.font = `600 ${FONT}`;
      this.write(row.label, this.color("text"), 10, y + row.height / 2, width - 20);
      this.context.font = FONT;
    } else if (row.kind === "counter" || row.isFirst) {
      const top = row.kind === "counter" ? y : y - 4;
      const room = LABEL_WIDTH - 20;
      this.box(this.color("line"), 0, top, width, 1);
      const used = this.write(row.label, this.color("text"), 10, top + 14, row.domain ? room * 0.6 : room);
      this.write(row.domain, this.color("muted"), 16 + used, top + 14, room - used - 6);
    }
  }

  /**
   * The left edge and the width, which is at least a pixel.
   * @param {SpanRow} row
   * @param {number} index
   */
  extent(row, index) {
    const left = Math.floor(Math.max(this.x(row.starts[index]), LABEL_WIDTH - 8));
    const right = Math.floor(Math.min(this.x(row.ends[index]), this.view.width + 8));
    return [left, Math.max(1, right - left)];
  }

  /**
   * @param {SpanRow} row
   * @param {?number[]} only the indexes to draw, if not all
   */
  spans(row, only) {
    const count = only ? only.length : row.starts.length;
    const indexAt = (/** @type {number} */ at) => (only ? only[at] : at);
    // Neighbouring slivers of one colour are filled together.
    const run = { fill: "", left: 0, right: 0 };
    const endRun = () => this.box(run.fill, run.left, this.y(row), run.right - run.left, row.height - 1);
    let [at, drawnUntil] = [0, this.view.from];
    const showsMore = (/** @type {number} */ later) => row.ends[indexAt(later)] >= drawnUntil;
    // Whatever ends within the pixels already drawn is skipped.
    for (; (at = firstNear(at, count, showsMore)) < count && row.starts[indexAt(at)] <= this.view.to; at++) {
      const [left, width] = this.extent(row, indexAt(at));
      const { fill } = this.model.styles[styleIndex(row, indexAt(at))];
      if (width > SLIVER || row.kind === "marks") this.span(row, indexAt(at), left, width);
      else if (fill === run.fill && left <= run.right) run.right = left + width;
      else {
        endRun();
        Object.assign(run, { fill, left, right: left + width });
      }
      drawnUntil = this.view.from + (left + width - LABEL_WIDTH) * this.nsPerPixel;
    }
    endRun();
  }

  /**
   * @param {SpanRow} row
   * @param {number} index
   * @param {number} left
   * @param {number} width
   */
  span(row, index, left, width) {
    const { context } = this;
    const style = this.model.styles[styleIndex(row, index)];
    const [top, height] = [this.y(row), row.height - 1];
    if (row.kind === "marks" && width === 1) {
      context.fillStyle = style.fill;
      context.beginPath();
      context.moveTo(left + 0.5, top + 2);
      context.lineTo(left + 5.5, top + height - 3);
      context.lineTo(left - 4.5, top + height - 3);
      return context.fill();
    }
    this.box(style.fill, left, top, width > SLIVER ? width - 1 : width, height);
    if (width < 6) return;

    const { flags, count } = spanAt(row, index);
    const ink = style.ink || this.color("text");
    // Notches tell a run of events from one long range, and show an end that is not the true one.
    const notchedFrom = flags & FLAGS.merged ? left : flags & (FLAGS.open | FLAGS.cut) ? left + width - 30 : Infinity;
    for (let x = Math.max(left, notchedFrom) + 2; x < left + width - 2; x += 5) {
      this.box(this.color("panel"), x, top + height - 4, 2, 4);
    }
    if (width < NARROWEST_LABEL) return;
    const x = Math.max(left, LABEL_WIDTH) + 5;
    const more = flags & FLAGS.otherNames ? ` and others (${counted(count, "event")})` : ` × ${number(count)}`;
    this.write(style.name + (count > 1 ? more : ""), ink, x, top + height / 2, left + width - x - 4);
  }

  /** @param {SpanRef} span */
  outline({ row, index }) {
    if (row.ends[index] < this.view.from || row.starts[index] > this.view.to) return;
    const [left, width] = this.extent(row, index);
    const margin = row.kind === "marks" ? 6 : 0;
    this.context.strokeStyle = this.color("text");
    this.context.lineWidth = 1.5;
    this.context.strokeRect(left - margin, this.y(row), width + 2 * margin - 1, row.height - 1);
  }

  /**
   * A value holds until the next sample. Each pixel reaches the extremes of the samples in it.
   * @param {CounterRow} row
   */
  counter(row) {
    const { samples } = row;
    const scale = (row.height - 10) / (row.high - row.low || 1);
    const level = (/** @type {number} */ value) => this.y(row) + row.height - 4 - (value - row.low) * scale;
    const [zero, fill] = [level(0), this.color("accent")];
    const end = Math.min(this.view.width, this.x(this.model.to) + 1);
    let next = firstWhere(0, samples.length, (at) => samples[at][0] >= this.view.from);
    for (let x = LABEL_WIDTH; x < end; x++) {
      const until = this.view.from + (x + 1 - LABEL_WIDTH) * this.nsPerPixel;
      let [low, high] = next > 0 ? [samples[next - 1][1], samples[next - 1][1]] : [Infinity, -Infinity];
      for (; next < samples.length && samples[next][0] <= until; next++) {
        low = Math.min(low, samples[next][2]);
        high = Math.max(high, samples[next][3]);
      }
      if (low > high) continue;
      this.context.globalAlpha = 0.15;
      this.box(fill, x, zero, 1, level(low) - zero);
      this.context.globalAlpha = 1;
      this.box(fill, x, level(high) - 0.5, 1, level(low) - level(high) + 1);
    }
  }
}
