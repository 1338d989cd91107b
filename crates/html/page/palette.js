// The colours of events.

/**
 * @import { Style } from "page/types.js"
 * @typedef {{fill: string, ink: string, luminance: number, alpha: number}} Look
 */

const INKS = { dark: "#14181d", light: "#ffffff" };

/** @type {WeakMap<Style, Look>} */
const looks = new WeakMap();

/**
 * For an event with no colour of its own. It is muted, so that a program's colours stand out. It
 * depends only on the name, less its numbers and arguments, so it is the same in every view and trace.
 * @param {string} name
 * @returns {Look}
 */
function paleLook(name) {
  let hash = 2166136261;
  for (const character of name.replace(/,.*|[\da-f]{6,}|\d+|#/g, "")) {
    hash = Math.imul(hash ^ character.charCodeAt(0), 16777619) >>> 0;
  }
  const lightness = [0.73, 0.79, 0.85][(hash >>> 20) % 3];
  return { fill: `oklch(${lightness} 0.075 ${hash % 360})`, ink: INKS.dark, luminance: lightness ** 3, alpha: 1 };
}

/**
 * @param {string} name
 * @param {?number} color ARGB
 * @returns {Look}
 */
export function lookOf(name, color) {
  if (color === null) return paleLook(name);
  const [red, green, blue] = [16, 8, 0].map((shift) => (color >>> shift) & 255);
  // Many programs write 0xRRGGBB and mean it to be opaque.
  const alpha = (color >>> 24 || 255) / 255;
  const linear = (/** @type {number} */ part) => (part / 255) ** 2.2;
  const luminance = 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
  const ink = alpha < 0.5 ? "" : luminance > 0.2 ? INKS.dark : INKS.light;
  return { fill: `rgb(${red} ${green} ${blue} / ${alpha})`, ink, luminance, alpha };
}

/** @param {Style} style */
export function look(style) {
  const known = looks.get(style) ?? lookOf(style.name, style.color);
  looks.set(style, known);
  return known;
}

/**
 * Whether it would vanish into the background without an edge.
 * @param {Look} look
 * @param {boolean} isDark
 */
export function isFaint({ luminance, alpha }, isDark) {
  return alpha < 0.3 || (isDark ? luminance < 0.04 : luminance > 0.75);
}
