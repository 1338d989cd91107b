// Unpacks a tile, as src/tile.rs describes it: the rows of some tracks, and some counters.

/** @import { Kind, Style } from "page/types.js" */

export const FLAGS = {
  open: 1,
  cut: 2,
  otherNames: 4,
  integerPayload: 8,
  run: 16,
  textPayload: 32,
  selfTime: 64,
  matches: 128,
};
/** @type {Kind[]} From top to bottom. */
export const KINDS = ["nested", "overlapping", "marks"];
export const LANES = { marks: 0, overlapping: 1, nested: 2 };

/**
 * The first position from `low` at which `isReached` holds, given that it then goes on holding.
 * @param {number} low
 * @param {number} high
 * @param {(position: number) => boolean} isReached
 */
export function firstWhere(low, high, isReached) {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isReached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Spans in the order of time, none of which overlaps another. */
export class Row {
  /**
   * @param {Tile} tile
   * @param {string} track
   * @param {number} lane
   * @param {number} length
   */
  constructor(tile, track, lane, length) {
    this.tile = tile;
    this.track = track;
    this.lane = lane;
    this.length = length;
    this.starts = new Float64Array(length);
    this.ends = new Float64Array(length);
    this.styles = new Uint32Array(length);
    this.flags = new Uint8Array(length);
    /** An integer payload, the position of a text, or the position of a run in `runs`. */
    this.values = new Float64Array(length);
    /** @type {number[]} The count, the total and the longest duration of each run. */
    this.runs = [];
    /** @type {Map<number, number>} */
    this.selfTimes = new Map();
    /** @type {?Uint32Array} How many events before each position match the search. */
    this.matchesBefore = null;
  }

  /**
   * The first span that has not ended before this time.
   * @param {number} ns
   */
  firstReaching(ns) {
    return firstWhere(0, this.length, (at) => this.ends[at] >= ns);
  }

  /**
   * The first span that does not start before this time.
   * @param {number} ns
   */
  firstFrom(ns) {
    return firstWhere(0, this.length, (at) => this.starts[at] >= ns);
  }

  /**
   * How far a span is from a time. It is negative if the span holds it.
   * @param {number} index
   * @param {number} ns
   */
  distance(index, ns) {
    return Math.max(this.starts[index] - ns, ns - this.ends[index]);
  }

  /** @param {number} ns */
  nearest(ns) {
    const next = Math.min(this.firstReaching(ns), this.length - 1);
    return next > 0 && this.distance(next - 1, ns) < this.distance(next, ns) ? next - 1 : next;
  }

  /** @param {number} index */
  style(index) {
    return this.tile.styles[this.styles[index]];
  }

  /** @param {number} index */
  count(index) {
    return this.flags[index] & FLAGS.run ? this.runs[this.values[index]] : 1;
  }

  /** @param {number} index */
  total(index) {
    return this.flags[index] & FLAGS.run ? this.runs[this.values[index] + 1] : this.ends[index] - this.starts[index];
  }

  /** @param {number} index */
  longest(index) {
    return this.flags[index] & FLAGS.run ? this.runs[this.values[index] + 2] : this.total(index);
  }

  /** @param {number} index */
  payload(index) {
    if (this.flags[index] & FLAGS.integerPayload) return String(this.values[index]);
    return this.flags[index] & FLAGS.textPayload ? this.tile.payloads[this.values[index]] : null;
  }

  /**
   * How many events match the search in the spans from `first` up to `end`.
   * @param {number} first
   * @param {number} end
   */
  matches(first, end) {
    return this.matchesBefore ? this.matchesBefore[end] - this.matchesBefore[first] : 0;
  }
}

class Column {
  /** @param {Uint8Array[]} planes */
  constructor(planes) {
    this.planes = planes;
    this.positions = planes.map(() => 0);
    this.newValues = 0;
  }

  next() {
    const { planes, positions } = this;
    let number = 0;
    for (let plane = 0, scale = 1; ; plane = Math.min(plane + 1, planes.length - 1), scale *= 128) {
      const byte = planes[plane][positions[plane]++];
      number += (byte & 127) * scale;
      if (!(byte & 128)) return number;
    }
  }

  nextSigned() {
    const number = this.next();
    return number % 2 ? -(number + 1) / 2 : number / 2;
  }

  /** A position in a table of distinct values. */
  nextPosition() {
    const code = this.next();
    return code ? code - 1 : this.newValues++;
  }
}

/**
 * @param {Row} row
 * @param {Column[]} columns
 */
function fill(row, [gaps, lengths, allFlags, styles, integers, texts, others]) {
  let [time, integer, matches] = [0, 0, 0];
  for (let index = 0; index < row.length; index++) {
    row.starts[index] = time += gaps.next();
    row.ends[index] = time += lengths.next();
    row.styles[index] = styles.nextPosition();
    const flags = (row.flags[index] = allFlags.next());
    if (flags & FLAGS.run) row.values[index] = row.runs.push(others.next(), others.next(), others.next()) - 3;
    if (flags & FLAGS.selfTime) row.selfTimes.set(index, others.next());
    if (flags & FLAGS.integerPayload) row.values[index] = integer += integers.nextSigned();
    if (flags & FLAGS.textPayload) row.values[index] = texts.nextPosition();
    if (flags & FLAGS.matches) {
      row.matchesBefore ??= new Uint32Array(row.length + 1);
      matches += others.next();
    }
    if (row.matchesBefore) row.matchesBefore[index + 1] = matches;
  }
}

export class Tile {
  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    let offset = 4;
    const take = (/** @type {number} */ length) => new Uint8Array(buffer, (offset += length) - length, length);
    const header = JSON.parse(new TextDecoder().decode(take(new DataView(buffer).getUint32(0, true))));
    /** @type {Column[]} */
    const columns = header.columns.map((/** @type {number[]} */ lengths) => new Column(lengths.map(take)));

    /** @type {Style[]} */
    this.styles = [];
    for (const [name, group, category, color] of header.styles) {
      this.styles.push({ name, group: group ?? name, category, color });
    }
    /** @type {string[]} */
    this.payloads = header.payloads;
    /** @type {Map<string, Record<Kind, Row[]>>} */
    this.tracks = new Map();
    for (const track of header.tracks) {
      /** @type {Record<Kind, Row[]>} */
      const rows = { nested: [], overlapping: [], marks: [] };
      for (const kind of KINDS) {
        for (const [depth, length] of track[kind].entries()) {
          const row = new Row(this, track.id, LANES[kind] + (kind === "nested" ? depth : 0), length);
          fill(row, columns);
          rows[kind].push(row);
        }
      }
      this.tracks.set(track.id, rows);
    }
    /** @type {Map<string, number[][]>} For each sample: its time, its value, and for a run its extremes. */
    this.counters = new Map(Object.entries(header.counters));
    for (const samples of this.counters.values()) {
      for (let at = 1; at < samples.length; at++) samples[at][0] += samples[at - 1][0];
    }
  }

  /**
   * A track's rows, from top to bottom.
   * @param {string} track
   */
  rows(track) {
    const rows = this.tracks.get(track);
    return rows ? KINDS.flatMap((kind) => rows[kind]) : [];
  }
}
