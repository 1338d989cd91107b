// The spans whose name or category holds a text.
import { spanAt, styleIndex } from "page/model.js";

/** @import { Model, SpanRef, SpanRow, Style } from "page/model.js" */

export class Matches {
  /**
   * @param {Model} model
   * @param {(style: Style) => boolean} accepts
   * @param {string} [domain] the only one to look in
   */
  constructor(model, accepts, domain) {
    const accepted = model.styles.map(accepts);
    /** @type {Map<SpanRow, number[]>} The indexes of the matching spans, for rows with any. */
    this.byRow = new Map();
    this.count = 0;
    for (const row of model.rows) {
      if (!("starts" in row) || (domain ?? row.domain) !== row.domain) continue;
      const indexes = [];
      for (let index = 0; index < row.starts.length; index++) {
        if (accepted[styleIndex(row, index)]) indexes.push(index);
      }
      if (indexes.length > 0) this.byRow.set(row, indexes);
      this.count += indexes.length;
    }
  }

  /**
   * The match that comes first by `rank`.
   * @param {(row: SpanRow, index: number) => number} rank Infinity leaves a match out.
   * @returns {?SpanRef}
   */
  best(rank) {
    let [found, least] = [/** @type {?SpanRef} */ (null), Infinity];
    for (const [row, indexes] of this.byRow) {
      for (const index of indexes) {
        const value = rank(row, index);
        if (value < least) [found, least] = [{ row, index }, value];
      }
    }
    return found;
  }

  longest() {
    return this.best((row, index) => -spanAt(row, index).longest);
  }

  /**
   * The next match in time, or the previous one, going round at the ends.
   * @param {?SpanRef} from
   * @param {1 | -1} direction
   */
  step(from, direction) {
    const time = (/** @type {SpanRow} */ row, /** @type {number} */ index) => direction * row.starts[index];
    if (!from) return this.best(time);
    const now = time(from.row, from.index);
    const later = this.best((row, index) => {
      // Of matches that start together, each is visited once, in the order of the rows.
      const isAfter = time(row, index) - now || direction * (row.top - from.row.top || index - from.index);
      return isAfter > 0 ? time(row, index) : Infinity;
    });
    return later ?? this.best(time);
  }
}
