// What a counter's level is between its samples.

/** @import { CounterData } from "page/types.js" */

/**
 * Returns undefined where the counter has no level.
 * @param {CounterData} counter
 * @param {number[][]} samples Each begins with its time and its value.
 * @param {number} next The position of the first sample after `ns`.
 * @param {number} ns
 */
export function levelAt({ interpolation }, samples, next, ns) {
  if (next === 0 || interpolation === "point") return undefined;
  const [since, earlier] = samples[next - 1];
  if (interpolation === "untilNext") return earlier;
  if (next === samples.length) return undefined;
  const [until, later] = samples[next];
  if (interpolation === "sinceLast") return later;
  return earlier + ((later - earlier) * (ns - since)) / (until - since || 1);
}
