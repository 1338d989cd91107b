// Times, counts and names as short text.

/** @type {[number, string][]} */
const UNITS = [
  [1e9, "s"],
  [1e6, "ms"],
  [1e3, "µs"],
  [1, "ns"],
];

/** @param {number} ns */
function unitOf(ns) {
  return UNITS.find(([size]) => ns >= size * 0.9995) ?? UNITS[3];
}

/**
 * Three or four digits and a unit.
 * @param {number} ns
 */
export function duration(ns) {
  const [size, unit] = unitOf(ns);
  const value = ns / size;
  return `${value.toFixed(size === 1 ? 0 : Number(value < 99.95) + Number(value < 9.995))} ${unit}`;
}

/**
 * A time with enough digits to tell it from one `step` later.
 * @param {number} ns
 * @param {number} step
 * @param {number} largest picks the unit
 */
export function instant(ns, step, largest = ns) {
  const [size, unit] = UNITS.find(([size]) => largest >= size) ?? UNITS[3];
  const digits = Math.max(0, Math.ceil(Math.log10(size / Math.max(step, 1)) - 1e-9));
  return `${(ns / size).toFixed(digits)} ${unit}`;
}

/**
 * A time to the nanosecond, so that a child never seems to start before its parent.
 * @param {number} ns
 */
export function exact(ns) {
  return instant(ns, 1);
}

/** @param {number} value */
export function number(value) {
  return value.toLocaleString("en-US", { maximumSignificantDigits: Number.isInteger(value) ? 21 : 6 });
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : /(s|ch)$/.test(noun) ? "es" : "s"}`;
}

/**
 * Spells out the characters that are invisible or would reorder a line.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (c) => `\\u{${c.charCodeAt(0).toString(16)}}`);
}

/** @param {string} name */
export function displayName(name) {
  return visible(name) || "(unnamed)";
}
