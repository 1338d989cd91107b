// Finding and making elements. A program's text enters the page only as text nodes.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag a name, perhaps with a class: `span.swatch`
 * @param {...(string | Node)} children
 */
export function element(tag, ...children) {
  const [name, className] = tag.split(".");
  const made = document.createElement(name);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * A square with a stripe of each colour.
 * @param {string[]} colors
 */
export function swatch(colors) {
  const square = element("span.swatch");
  const stripes = colors.map(
    (color, at) => `${color} ${(100 * at) / colors.length}% ${(100 * (at + 1)) / colors.length}%`,
  );
  square.style.background = `linear-gradient(to right, ${stripes})`;
  return square;
}

/**
 * Leaves equal text alone, so that it stays selected and is not read out again.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

let pending = 0;

/**
 * Marks the page as busy until the work is done, and shows its error if it fails.
 * @param {Promise<unknown>} work
 */
export async function attend(work) {
  byId("main").ariaBusy = String(++pending > 0);
  try {
    await work;
  } catch (error) {
    report(error);
  } finally {
    byId("main").ariaBusy = String(--pending > 0);
  }
}

/** @param {unknown} error */
export function report(error) {
  if (error instanceof Error && error.name !== "AbortError") setText("problem", error.message);
}
