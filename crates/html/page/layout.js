// Lays the tracks out from top to bottom, in a section for each rank.
import { locate } from "page/calls.js";
import { displayName, visible } from "page/format.js";
import { KINDS, LANES } from "page/tile.js";

/**
 * @import { State } from "page/state.js"
 * @import { Tile } from "page/tile.js"
 * @import { CallRef, CounterData, Kind, ProcessData, TrackData } from "page/types.js"
 * @typedef {{key: string, title: string, isCollapsed: boolean, isPinned: boolean, bottom: number}} Section
 * @typedef {{kind: Kind, position: number, lane: number, offset: number, height: number}} Slot
 * @typedef {{key: string, top: number, height: number, section: Section, label: string, note: string}} Place
 * @typedef {Place & {kind: "heading" | "process"}} HeadingBand
 * @typedef {Place & {kind: "track", track: TrackData, slots: Slot[]}} TrackBand
 * @typedef {Place & {kind: "counter", counter: CounterData}} CounterBand
 * @typedef {HeadingBand | TrackBand | CounterBand} Band
 * @typedef {{band: Band, y: number}} Placed
 */

export const AXIS_HEIGHT = 26;
export const HEADING_HEIGHT = 28;
const HEIGHTS = { process: 24, nested: 20, overlapping: 20, marks: 16, counter: 44, margin: 4, line: 15 };
/** In pixels, with some to spare for breaks between words. */
const CHARACTER_WIDTH = 8.5;
const MOST_LABEL_LINES = 10;

/** @param {ProcessData} process */
export function processLabel({ command, role, pid, host }) {
  const name = role === null ? command : `${command} (${role})`;
  return visible(`${name} · pid ${pid} on ${host}`);
}

/** @param {TrackData} track */
export function threadLabel({ thread, tid }) {
  return visible(thread ?? `thread ${tid}`);
}

/**
 * A process with no rank is a section of its own.
 * @param {ProcessData} process
 */
export function sectionKey({ rank, pid, index }) {
  return rank === null ? `p${pid}.${index}` : `r${rank}`;
}

/**
 * Where in its track a call is drawn. Only the tile tells which row an overlapping range has.
 * @param {TrackBand} band
 * @param {?Tile} tile
 * @param {CallRef} call
 */
export function slotOf({ slots }, tile, call) {
  const row = tile && locate(tile, call)?.row;
  const rows = tile?.tracks.get(call.track);
  return slots.find(({ kind, position, lane }) => (row ? rows?.[kind][position] === row : lane === call.lane));
}

export class Layout {
  /**
   * @param {State} state
   * @param {number} labelWidth
   * @param {Map<string, number>} moreRows by track and kind, where a tile has needed more than the outline says
   */
  constructor({ outline, collapsed, pinned }, labelWidth, moreRows) {
    this.labelWidth = labelWidth;
    this.moreRows = moreRows;
    /** @type {Band[]} */
    this.bands = [];
    /** @type {Map<string, TrackBand>} */
    this.tracks = new Map();
    /** @type {Map<Section, Band>} */
    this.headings = new Map();
    this.height = 0;
    this.pinnedHeight = 0;

    /** @type {Map<string, ProcessData[]>} */
    const sections = new Map(pinned.map((key) => [key, []]));
    for (const process of outline.processes) {
      const key = sectionKey(process);
      sections.set(key, [...(sections.get(key) ?? []), process]);
    }
    const collapsedKeys = new Set(collapsed);
    for (const [key, processes] of sections) {
      if (processes.length > 0) this.addSection(key, processes, collapsedKeys.has(key), pinned.includes(key));
    }
  }

  /**
   * @param {string} key
   * @param {ProcessData[]} processes
   * @param {boolean} isCollapsed
   * @param {boolean} isPinned
   */
  addSection(key, processes, isCollapsed, isPinned) {
    const [first] = processes;
    const title = first.rank === null ? processLabel(first) : `rank ${first.rank}`;
    const section = { key, title, isCollapsed, isPinned, bottom: 0 };
    const label = first.rank === null ? title : `${title} · ${processLabel(first)}`;
    /** @type {Band} */
    const heading = { kind: "heading", ...this.place(section, key, HEADING_HEIGHT, label, null) };
    this.bands.push(heading);
    this.headings.set(section, heading);
    for (const process of isCollapsed ? [] : processes) {
      if (process !== first) {
        const place = this.place(section, `p${process.index}`, HEIGHTS.process, processLabel(process), null);
        this.bands.push({ kind: "process", ...place });
      }
      for (const track of process.tracks) this.addTrack(section, track);
      for (const counter of process.counters) {
        const note = visible([counter.domain, counter.unit].filter(Boolean).join(" · "));
        const place = this.place(section, `c${counter.id}`, HEIGHTS.counter, displayName(counter.name), note);
        this.bands.push({ kind: "counter", counter, ...place });
      }
    }
    section.bottom = this.height;
    if (isPinned) this.pinnedHeight = this.height;
  }

  /**
   * @param {Section} section
   * @param {TrackData} track
   */
  addTrack(section, track) {
    /** @type {Slot[]} */
    const slots = [];
    let offset = HEIGHTS.margin;
    for (const kind of KINDS) {
      const rows = Math.max(track[kind], this.moreRows.get(`${track.id} ${kind}`) ?? 0);
      for (let position = 0; position < rows; position++, offset += HEIGHTS[kind]) {
        const lane = LANES[kind] + (kind === "nested" ? position : 0);
        slots.push({ kind, position, lane, offset, height: HEIGHTS[kind] });
      }
    }
    const place = this.place(
      section,
      track.id,
      offset + HEIGHTS.margin,
      threadLabel(track),
      visible(track.domain ?? ""),
    );
    /** @type {TrackBand} */
    const band = { kind: "track", track, slots, ...place };
    this.bands.push(band);
    this.tracks.set(track.id, band);
  }

  /**
   * A band with a label beside it is made tall enough for that label's lines.
   * @param {Section} section
   * @param {string} key
   * @param {number} height
   * @param {string} label
   * @param {?string} note null for a heading, whose label has the whole width
   * @returns {Place}
   */
  place(section, key, height, label, note) {
    const characters = note === null ? 0 : `${label} ${note}`.trim().length;
    const lines = Math.min(Math.ceil((characters * CHARACTER_WIDTH) / (this.labelWidth - 16)), MOST_LABEL_LINES);
    const top = this.height;
    this.height += Math.max(height, lines > 1 ? lines * HEIGHTS.line + 12 : 0);
    return { key, top, height: this.height - top, section, label, note: note ?? "" };
  }

  /**
   * How much of the top is held still. Pinned ranks that would leave no room for others only come first.
   * @param {number} height of the canvas
   */
  fixedHeight(height) {
    return this.pinnedHeight <= (height - AXIS_HEIGHT) * 0.7 ? this.pinnedHeight : 0;
  }

  /**
   * The bands in sight and where they are, each drawn over those before it.
   * @param {number} scroll
   * @param {number} height of the canvas
   * @returns {Placed[]}
   */
  placed(scroll, height) {
    const fixed = this.fixedHeight(height);
    const [top, bottom] = [scroll + fixed, scroll + height - AXIS_HEIGHT];
    const moving = this.bands.filter((band) => band.top + band.height > top && band.top < bottom);
    // The first rank's heading stays in sight until the next one pushes it out.
    const section = moving[0]?.section;
    const heading = this.headings.get(section);
    const placed = moving.filter((band) => band !== heading).map((band) => ({ band, y: band.top - scroll }));
    if (heading) placed.push({ band: heading, y: Math.min(fixed, section.bottom - scroll - HEADING_HEIGHT) });
    placed.push(...this.bands.filter((band) => band.top < fixed).map((band) => ({ band, y: band.top })));
    return placed.map(({ band, y }) => ({ band, y: y + AXIS_HEIGHT }));
  }
}
