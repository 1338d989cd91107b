// Finding single calls in tiles, and everything about them.
import { FLAGS, LANES } from "page/tile.js";

/**
 * @import { Row, Tile } from "page/tile.js"
 * @import { Call, CallRef, Source } from "page/types.js"
 * @typedef {{row: Row, index: number}} Found
 */

/**
 * The duration less that of the ranges directly inside.
 * @param {Row} row
 * @param {number} index
 */
export function selfTime(row, index) {
  if (row.flags[index] & FLAGS.selfTime) return row.selfTimes.get(index) ?? 0;
  const children = row.lane >= LANES.nested && row.tile.tracks.get(row.track)?.nested[row.lane - LANES.nested + 1];
  let self = row.total(index);
  if (!children) return self;
  for (let at = children.firstFrom(row.starts[index]); children.ends[at] <= row.ends[index]; at++) {
    self -= children.total(at);
  }
  return Math.max(0, self);
}

/**
 * @param {Found} found
 * @returns {Call}
 */
export function callOf({ row, index }) {
  const [start, end] = [row.starts[index], row.ends[index]];
  const path = [];
  for (const outer of row.tile.tracks.get(row.track)?.nested.slice(0, Math.max(0, row.lane - LANES.nested)) ?? []) {
    const at = outer.firstReaching(end);
    const isKnown = outer.starts[at] <= start && !(outer.flags[at] & FLAGS.otherNames);
    path.push(isKnown ? outer.style(at).name : "…");
  }
  return {
    track: row.track,
    lane: row.lane,
    start,
    end,
    path,
    style: row.style(index),
    flags: row.flags[index],
    count: row.count(index),
    total: row.total(index),
    longest: row.longest(index),
    self: selfTime(row, index),
    payload: row.payload(index),
  };
}

/**
 * Every span of a track that starts at this time.
 * @param {Tile} tile
 * @param {string} track
 * @param {number} ns
 */
function startingAt(tile, track, ns) {
  /** @type {Found[]} */
  const found = [];
  for (const row of tile.rows(track)) {
    for (let index = row.firstFrom(ns); row.starts[index] === ns; index++) found.push({ row, index });
  }
  return found;
}

/**
 * The call itself, or else the run that holds it.
 * @param {Tile} tile
 * @param {CallRef} call
 * @returns {Found | undefined}
 */
export function locate(tile, { track, lane, start, end }) {
  const twins = startingAt(tile, track, start).filter(({ row }) => row.lane === lane);
  const same = twins.find(({ row, index }) => row.ends[index] === end || row.flags[index] & FLAGS.open);
  const rows = tile.rows(track).filter((row) => row.lane === lane);
  const around = rows.map((row) => ({ row, index: row.firstReaching(end) }));
  // An open range may have ended since.
  return (
    same ?? around.find(({ row, index }) => row.flags[index] & FLAGS.run && row.starts[index] <= start) ?? twins[0]
  );
}

/**
 * @param {Source} source
 * @param {string} track
 * @param {number} from
 * @param {number} to
 * @param {number} grain
 */
function tileOf(source, track, from, to, grain) {
  return source.tile({ threads: [track.split(".")[0]], from, to, grain, query: "" });
}

/**
 * @param {Source} source
 * @param {CallRef} call
 */
export async function resolve(source, call) {
  const found = locate(await tileOf(source, call.track, call.start, call.start, 0), call);
  return found ? callOf(found) : null;
}

/**
 * The range that starts at this time and lasts this long. A parent and its child may both do so.
 * @param {Source} source
 * @param {[track: string, start: number]} place
 * @param {number} length
 * @param {string} group
 */
export async function resolveLongest(source, [track, start], length, group) {
  const calls = startingAt(await tileOf(source, track, start, start, 0), track, start).map(callOf);
  const fitting = calls.filter((call) => call.lane !== LANES.marks && call.total === length);
  return fitting.find(({ style }) => style.group === group) ?? fitting[0] ?? null;
}

/**
 * Of the spans in a call's lane, the nearest that may hold a later call, or an earlier one.
 * @param {Tile} tile
 * @param {CallRef} call
 * @param {boolean} forward
 * @param {boolean} canSplitRuns
 */
function nearestBeyond(tile, { track, lane, start }, forward, canSplitRuns) {
  let [best, bestNearness] = [/** @type {?Found} */ (null), -Infinity];
  for (const row of tile.rows(track).filter((row) => row.lane === lane)) {
    const isSplit = (/** @type {number} */ at) => canSplitRuns && row.flags[at] & FLAGS.run;
    let index = forward ? row.firstFrom(start + 1) : row.firstFrom(start) - 1;
    if (forward && isSplit(index - 1) && row.ends[index - 1] > start) index--;
    if (index < 0 || index >= row.length) continue;
    const nearness = forward ? -row.starts[index] : isSplit(index) ? row.ends[index] : row.starts[index];
    if (nearness > bestNearness) [best, bestNearness] = [{ row, index }, nearness];
  }
  return best;
}

/**
 * The next call in the same lane, or the previous one. It closes in on it through ever finer tiles.
 * @param {Source} source
 * @param {CallRef} call
 * @param {boolean} forward
 * @param {number} edge where the trace ends in that direction
 * @returns {Promise<?CallRef>}
 */
export async function neighbour(source, call, forward, edge) {
  const rest = forward ? [call.start + 1, edge] : [edge, call.start - 1];
  let [from, to] = rest;
  while (from <= to) {
    const grain = Math.floor((to - from) / 500);
    const found = nearestBeyond(await tileOf(source, call.track, from, to, grain), call, forward, source.isServed);
    if (!found) {
      // The run held nothing beyond the call itself, so the search goes on past it.
      [from, to] = forward ? [to + 1, rest[1]] : [rest[0], from - 1];
      continue;
    }
    const { row, index } = found;
    const [start, end] = [row.starts[index], row.ends[index]];
    if (!(row.flags[index] & FLAGS.run) || !source.isServed || grain === 0) {
      if (forward || start >= from) return { ...call, start, end };
      // It only reaches into this stretch, and an overlapping call may have started since.
      [from, to] = [start, from - 1];
      continue;
    }
    const half = Math.floor((to - from) / 2);
    [from, to] = [Math.max(from, start), Math.min(to, end)];
    [from, to] = forward ? [from, Math.min(to, from + half)] : [Math.max(from, to - half), to];
  }
  return null;
}
