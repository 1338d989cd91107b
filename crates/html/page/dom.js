// Finding and making elements. A program's text enters the page only as text nodes.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {...(string | Node)} children
 */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {string} color */
export function swatch(color) {
  const square = element("span");
  square.className = "swatch";
  square.style.background = color;
  return square;
}
