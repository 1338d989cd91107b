// Draws one frame. The work depends on the pixels in view, not on the number of spans.
import { counted, displayName, duration, instant, number } from "page/format.js";
import { AXIS_HEIGHT, slotOf } from "page/layout.js";
import { levelAt } from "page/levels.js";
import { isFaint, look } from "page/palette.js";
import { FLAGS, LANES, firstWhere } from "page/tile.js";

/**
 * @import { CounterBand, Placed, TrackBand } from "page/layout.js"
 * @import { State } from "page/state.js"
 * @import { Row, Tile } from "page/tile.js"
 * @import { CallRef } from "page/types.js"
 * @typedef {{from: number, to: number, left: number, width: number, height: number, placed: Placed[],
 *   tile: ?Tile, isSearching: boolean, hovered: ?CallRef}} Scene
 * @typedef {"all" | "others" | "matches"} Pass
 */

const FONT = "12px system-ui, sans-serif";
const SLIVER = 3;
const NARROWEST_LABEL = 24;
const DIMMED = 0.25;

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
   * @param {State} state
   * @param {Scene} scene
   */
  constructor(context, state, scene) {
    this.context = context;
    this.state = state;
    this.scene = scene;
    this.nsPerPixel = (scene.to - scene.from) / (scene.width - scene.left);
    this.isDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const theme = getComputedStyle(context.canvas);
    const names = ["panel", "band", "line", "text", "muted", "accent"];
    this.colors = Object.fromEntries(names.map((name) => [name, theme.getPropertyValue(`--${name}`)]));
  }

  /** @param {number} ns */
  x(ns) {
    return this.scene.left + (ns - this.scene.from) / this.nsPerPixel;
  }

  paint() {
    const { context, colors } = this;
    const { width, height, left, placed } = this.scene;
    context.font = FONT;
    context.textBaseline = "middle";
    const ticks = this.ticks();
    this.box(colors.panel, 0, 0, width, height);
    for (const { band, y } of placed) {
      this.box(colors.panel, 0, y, width, band.height);
      for (const { x } of ticks) this.box(colors.band, x, y, 1, band.height);
      if (band.kind === "track") this.track(band, y);
      if (band.kind === "counter") this.counter(band, y);
      this.box(colors.line, 0, y, width, 1);
    }
    this.unexported();
    this.box(colors.panel, 0, 0, width, AXIS_HEIGHT);
    this.axis(ticks);
    this.measured();
    this.box(colors.panel, 0, 0, left, height);
    this.box(colors.line, 0, AXIS_HEIGHT - 1, width, 1);
    this.write(
      duration(this.scene.to - this.scene.from) + (left > 120 ? " in view" : ""),
      colors.muted,
      8,
      AXIS_HEIGHT / 2,
      left - 12,
    );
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
   * Writes as much of `text` as fits into `room`.
   * @param {string} text
   * @param {string} ink
   * @param {number} x
   * @param {number} y
   * @param {number} room
   */
  write(text, ink, x, y, room) {
    const width = this.context.measureText(text).width;
    const fitting = Math.floor((text.length * (room - 10)) / width);
    if (width > room && fitting < 2) return;
    this.context.fillStyle = ink;
    this.context.fillText(width > room ? `${text.slice(0, fitting)}…` : text, x, y, room);
  }

  ticks() {
    const { from, to } = this.scene;
    const room = this.context.measureText(instant(to, this.nsPerPixel * 100, to)).width + 30;
    const wanted = Math.max(1, this.nsPerPixel * Math.max(room, Math.min(110, this.scene.width / 8)));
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
    const { width } = this.scene;
    for (const { x, text } of ticks) {
      this.box(this.colors.line, x, 6, 1, AXIS_HEIGHT - 6);
      const fits = x + 5 + this.context.measureText(text).width < width;
      if (fits) this.write(text, this.colors.muted, x + 5, AXIS_HEIGHT / 2, width);
    }
  }

  /** Hatches the time beyond a window, which would otherwise look idle. */
  unexported() {
    const { left, width, height } = this.scene;
    const [from, to] = this.state.outline.window;
    const sides = [
      [left, from === null ? left : this.x(from)],
      [to === null ? width : this.x(to), width],
    ];
    for (const [start, end] of sides.map((side) => side.map((x) => Math.max(left, Math.min(x, width))))) {
      this.box(this.colors.band, start, 0, end - start, height);
      for (let y = 0; y < height && start < end; y += 6) this.box(this.colors.muted, start, y, end - start, 1);
    }
  }

  measured() {
    const { span } = this.state;
    if (!span || span[1] < this.scene.from || span[0] > this.scene.to) return;
    const { context, colors } = this;
    const { left, width, height } = this.scene;
    const [start, end] = span.map((ns) => Math.round(Math.max(left - 1, Math.min(this.x(ns), width + 1))));
    context.globalAlpha = 0.14;
    this.box(colors.accent, start, 0, end - start, height);
    context.globalAlpha = 1;
    for (const x of [start, end]) this.box(colors.accent, x, 0, 1, height);
    const text = duration(span[1] - span[0]);
    const room = context.measureText(text).width + 12;
    const x = Math.max(left, Math.min((start + end - room) / 2, width - room));
    this.box(colors.accent, x, 3, room, AXIS_HEIGHT - 7);
    this.write(text, colors.panel, x + 6, AXIS_HEIGHT / 2, room);
  }

  /**
   * @param {TrackBand} band
   * @param {number} y
   */
  track(band, y) {
    const { track, slots } = band;
    const { tile, height, isSearching, hovered } = this.scene;
    const rows = tile?.tracks.get(track.id);
    if (!tile || !rows) return;
    for (const slot of slots) {
      const [row, top] = [rows[slot.kind][slot.position], y + slot.offset];
      if (!row || top > height || top + slot.height < 0) continue;
      this.spans(row, top, slot.height - 1, isSearching ? "others" : "all");
      if (isSearching && row.matchesBefore) this.spans(row, top, slot.height - 1, "matches");
    }
    for (const call of [hovered, this.state.call]) {
      if (call?.track !== track.id) continue;
      const slot = slotOf(band, tile, call);
      if (slot) this.outline(call, y + slot.offset, slot.height - 1, call === hovered ? 1 : 2);
    }
  }

  /**
   * The left edge and the width, which is at least a pixel.
   * @param {number} start
   * @param {number} end
   */
  extent(start, end) {
    const left = Math.floor(Math.max(this.x(start), this.scene.left - 8));
    const right = Math.floor(Math.min(this.x(end), this.scene.width + 8));
    return [left, Math.max(1, right - left)];
  }

  /**
   * @param {Row} row
   * @param {number} top
   * @param {number} height
   * @param {Pass} pass
   */
  spans(row, top, height, pass) {
    const { context, scene } = this;
    const alpha = pass === "others" ? DIMMED : 1;
    // Neighbouring slivers of one colour are filled together.
    const run = { fill: "", left: 0, right: 0 };
    const endRun = () => {
      context.globalAlpha = alpha;
      if (run.fill) this.box(run.fill, run.left, top, run.right - run.left, height);
      context.globalAlpha = 1;
    };
    let [at, drawnUntil] = [0, scene.from];
    const showsMore = (/** @type {number} */ later) => row.ends[later] >= drawnUntil;
    const holdsMatch = (/** @type {number} */ later) => row.matches(at, later + 1) > 0;
    for (; ; at++) {
      // Whatever ends within the pixels already drawn is skipped.
      at = firstNear(at, row.length, showsMore);
      if (pass === "matches") at = firstNear(at, row.length, holdsMatch);
      if (at >= row.length || row.starts[at] > scene.to) break;
      const [left, width] = this.extent(row.starts[at], row.ends[at]);
      drawnUntil = scene.from + (left + width - scene.left) * this.nsPerPixel;
      if (width > SLIVER || row.lane === LANES.marks) {
        if (pass !== "others" || !holdsMatch(at)) this.span(row, at, [left, top, width, height], alpha);
        continue;
      }
      const own = look(row.style(at));
      const fill = isFaint(own, this.isDark) ? this.colors.muted : own.fill;
      if (fill !== run.fill || left > run.right) {
        endRun();
        Object.assign(run, { fill, left });
      }
      run.right = left + width;
    }
    endRun();
  }

  /**
   * @param {Row} row
   * @param {number} index
   * @param {number[]} area
   * @param {number} alpha of the box. Its label stays readable.
   */
  span(row, index, [left, top, width, height], alpha) {
    const { context, colors } = this;
    const [style, flags] = [row.style(index), row.flags[index]];
    const own = look(style);
    context.beginPath();
    if (row.lane === LANES.marks && width < 6) {
      context.moveTo(left + 0.5, top + 2);
      context.lineTo(left + 5.5, top + height - 3);
      context.lineTo(left - 4.5, top + height - 3);
      context.closePath();
    } else if (isFaint(own, this.isDark)) {
      context.rect(left + 0.5, top + 0.5, width - 2, height - 1);
    } else {
      context.rect(left, top, width - 1, height);
    }
    Object.assign(context, { globalAlpha: alpha, fillStyle: own.fill, strokeStyle: colors.muted, lineWidth: 1 });
    context.fill();
    context.globalAlpha = 1;
    if (isFaint(own, this.isDark)) context.stroke();
    if (width < 6) return;

    // Notches tell a run of events from one long range, and show an end that is not the true one.
    const notchedFrom = flags & FLAGS.run ? left : flags & (FLAGS.open | FLAGS.cut) ? left + width - 30 : Infinity;
    for (let x = Math.max(left, notchedFrom) + 2; x < left + width - 2; x += 5) {
      this.box(colors.panel, x, top + height - 4, 2, 4);
    }
    if (width < NARROWEST_LABEL) return;
    const count = row.count(index);
    const more = flags & FLAGS.otherNames ? ` and others (${counted(count, "event")})` : ` × ${number(count)}`;
    const x = Math.max(left, this.scene.left) + 5;
    const ink = (alpha === 1 && own.ink) || colors.text;
    this.write(displayName(style.name) + (count > 1 ? more : ""), ink, x, top + height / 2, left + width - x - 4);
  }

  /**
   * @param {CallRef} call
   * @param {number} top
   * @param {number} height
   * @param {number} thickness
   */
  outline({ lane, start, end }, top, height, thickness) {
    if (end < this.scene.from || start > this.scene.to) return;
    const [left, width] = this.extent(start, end);
    const margin = lane === LANES.marks ? 6 : width < SLIVER ? 2 : 0;
    Object.assign(this.context, { strokeStyle: this.colors.text, lineWidth: thickness });
    this.context.strokeRect(left - margin, top, width + 2 * margin - 1, height);
  }

  /**
   * Each pixel reaches the extremes of the samples in it.
   * @param {CounterBand} band
   * @param {number} y
   */
  counter({ counter, height }, y) {
    const { scene, context } = this;
    const samples = scene.tile?.counters.get(counter.id) ?? [];
    const scale = (height - 10) / (counter.high - counter.low || 1);
    const level = (/** @type {number} */ value) => y + height - 4 - (value - counter.low) * scale;
    const base = level(Math.min(Math.max(0, counter.low), counter.high));
    const end = Math.min(scene.width, this.x(this.state.outline.to) + 1);
    let next = firstWhere(0, samples.length, (at) => samples[at][0] >= scene.from);
    for (let x = scene.left; x < end; x++) {
      const until = scene.from + (x + 1 - scene.left) * this.nsPerPixel;
      const first = levelAt(counter, samples, next, until - this.nsPerPixel);
      let [low, high] = [first ?? Infinity, first ?? -Infinity];
      for (; next < samples.length && samples[next][0] <= until; next++) {
        const sample = samples[next];
        low = Math.min(low, sample[2] ?? sample[1]);
        high = Math.max(high, sample[3] ?? sample[1]);
      }
      const last = levelAt(counter, samples, next, until);
      [low, high] = [Math.min(low, last ?? low), Math.max(high, last ?? high)];
      if (low > high) continue;
      context.globalAlpha = 0.15;
      this.box(this.colors.accent, x, base, 1, level(low) - base);
      context.globalAlpha = 1;
      this.box(this.colors.accent, x, level(high) - 0.5, 1, level(low) - level(high) + 1);
    }
  }
}
