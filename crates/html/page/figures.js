// The summary of a span of an exported page. It follows `nvtxide stats --from --to`: a range that
// touches the span counts whole, and one that is unclosed or cut does not count.
import { selfTime } from "page/calls.js";
import { FLAGS, LANES } from "page/tile.js";

/**
 * @import { PlacedRow } from "page/embedded.js"
 * @import { RowKey, Span, Summary, SummaryRow, Table } from "page/types.js"
 */

/** The row for runs, whose calls have lost their own names and durations. */
const MERGED = "(merged calls)";

/** @param {RowKey} row */
export function keyOf({ name, domain, rank, isMark }) {
  return JSON.stringify([name, domain, rank, isMark]);
}

class Sum {
  /**
   * @param {RowKey} key
   * @param {number} depth
   */
  constructor(key, depth) {
    /** @type {SummaryRow} */
    this.row = { ...key, depth, isGrouped: false, figures: [], colors: [], longest: null };
    /** @type {number[]} */
    this.durations = [];
    this.count = this.total = this.self = 0;
    this.max = -1;
    /** @type {Map<string, Sum>} */
    this.children = new Map();
  }

  /** @param {RowKey} key */
  child(key) {
    const child = this.children.get(keyOf(key)) ?? new Sum(key, this.row.depth + 1);
    this.children.set(keyOf(key), child);
    return child;
  }

  /**
   * Its descendants, each followed by its own, with the greatest total first.
   * @returns {SummaryRow[]}
   */
  rows() {
    const children = [...this.children.values()].sort((left, right) => right.total - left.total);
    return children.flatMap((child) => {
      const inner = child.rows();
      return child.count > 0 || inner.length > 0 ? [{ ...child.row, figures: child.figures() }, ...inner] : [];
    });
  }

  figures() {
    if (this.row.isMark) return [this.count];
    const sorted = Float64Array.from(this.durations).sort();
    const { length } = sorted;
    const mean = Math.round(sorted.reduce((sum, ns) => sum + ns, 0) / length);
    const median = Math.floor((sorted[(length - 1) >> 1] + sorted[length >> 1]) / 2);
    const p99 = sorted[length - Math.floor(length / 100) - 1];
    return [this.count, this.total, this.self, mean, median, p99, sorted[0] ?? NaN, Math.max(0, this.max)];
  }
}

/**
 * @param {PlacedRow[]} rows each track's nested rows come in the order of depth
 * @param {Table} table
 * @param {Span} span
 * @returns {Summary}
 */
export function summarise(rows, table, [from, to]) {
  const root = new Sum({ name: "", domain: null, rank: null, isMark: false }, -1);
  /** @type {{placed: PlacedRow, first: number, sums: Sum[]}[]} The nested rows above the one at hand. */
  let above = [];
  for (const placed of rows) {
    const { row, track, process } = placed;
    const isMark = row.lane === LANES.marks;
    if (isMark && table === "tree") continue;
    if (row.lane <= LANES.nested) above = [];
    const rank = table === "ranks" ? process.rank : null;
    const first = row.firstReaching(from);
    /** @type {Sum[]} */
    const sums = [];
    /** @type {Map<Sum, Map<string, Sum>>} */
    const known = new Map();
    const cursors = above.map((outer) => outer.first);
    for (let at = first; row.starts[at] <= to; at++) {
      const isRun = row.flags[at] & FLAGS.run;
      const style = row.style(at);
      const name = isRun ? MERGED : style.group;
      const ancestors = above.map(({ placed: { row: outer }, first, sums }, level) => {
        while (outer.ends[cursors[level]] < row.ends[at]) cursors[level]++;
        return outer.starts[cursors[level]] <= row.starts[at] ? sums[cursors[level] - first] : undefined;
      });
      const parent = (table === "tree" && ancestors.at(-1)) || root;
      const siblings = known.get(parent) ?? new Map();
      const sum = siblings.get(name) ?? parent.child({ name, domain: track.domain, rank, isMark });
      known.set(parent, siblings.set(name, sum));
      const isWhole = !(row.flags[at] & (FLAGS.open | FLAGS.cut));
      sums.push(isWhole || table === "tree" ? sum : root);
      if (!isWhole) continue;

      sum.count += row.count(at);
      sum.self += selfTime(row, at);
      // A range inside one of the same name adds no time.
      if (!ancestors.includes(sum)) sum.total += row.total(at);
      if (!isRun) {
        sum.durations.push(row.total(at));
        sum.row.isGrouped ||= style.group !== style.name;
        if (!sum.row.colors.includes(style.color) && sum.row.colors.length < 4) sum.row.colors.push(style.color);
      }
      if (row.longest(at) >= sum.max && !isMark) {
        sum.max = row.longest(at);
        sum.row.longest = isRun ? null : [track.id, row.starts[at]];
      }
    }
    above.push({ placed, first, sums });
  }
  return { rows: root.rows(), omitted: 0 };
}
