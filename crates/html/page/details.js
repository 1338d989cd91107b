// The card that follows the pointer.
import { byId, element, swatch } from "page/dom.js";
import { counted, duration, instant, number, visible } from "page/format.js";
import { FLAGS, firstWhere, spanAt, styleIndex } from "page/model.js";

/**
 * @import { CounterRow, Model, SpanRef } from "page/model.js"
 * @typedef {{heading: (string | Node)[], fields: Record<string, ?string | false>}} Details
 */

/**
 * @param {Model} model
 * @param {SpanRef} span
 * @returns {Details}
 */
export function spanDetails(model, { row, index }) {
  const style = model.styles[styleIndex(row, index)];
  const { flags, count, busy, longest, payload } = spanAt(row, index);
  const length = row.ends[index] - row.starts[index];
  const [isRange, isMerged] = [row.kind !== "marks", count > 1];
  const doubt = flags & FLAGS.open ? " or more: never closed" : flags & FLAGS.cut ? " recorded: cut short" : "";
  return {
    heading: [swatch(style.fill), style.name + (flags & FLAGS.otherNames ? " and others" : "")],
    fields: {
      Merged: isMerged && `${counted(count, isRange ? "range" : "mark")} over ${duration(length)}`,
      Duration: isRange && !isMerged && duration(length) + doubt,
      Total: isRange && isMerged && duration(busy),
      Longest: isRange && isMerged && duration(longest),
      [isRange ? "Start" : "Time"]: instant(row.starts[index], length / 100),
      Payload: payload && visible(payload),
      Category: style.category,
      Domain: row.domain,
      Thread: row.place,
    },
  };
}

/**
 * @param {CounterRow} row
 * @param {number} ns
 * @returns {?Details}
 */
export function counterDetails(row, ns) {
  const sample = row.samples[firstWhere(0, row.samples.length, (at) => row.samples[at][0] > ns) - 1];
  if (!sample) return null;
  const [time, last, low, high] = sample;
  const merged = low < high && `${number(low)} to ${number(high)}`;
  return {
    heading: [row.label],
    fields: { Value: number(last), Merged: merged, Since: instant(time, 1), Domain: row.domain },
  };
}

/**
 * @param {?Details} details hides the card if null
 * @param {MouseEvent} pointer
 */
export function showDetails(details, { clientX, clientY }) {
  const card = byId("details");
  card.hidden = !details;
  if (!details) return;
  const fields = Object.entries(details.fields);
  const lines = fields.flatMap(([name, value]) => (value ? [element("dt", name), element("dd", value)] : []));
  card.replaceChildren(element("strong", ...details.heading), element("dl", ...lines));
  card.style.left = "0";
  const beside = (/** @type {number[]} */ ...[at, size, room]) =>
    `${Math.max(0, at + 16 + size > room ? at - 12 - size : at + 14)}px`;
  card.style.top = beside(clientY, card.offsetHeight, innerHeight);
  card.style.left = beside(clientX, card.offsetWidth, document.documentElement.clientWidth);
}
