// The names of tracks and the headings of ranks. They are elements over the canvas, so that they
// wrap, can be read out, and hold buttons. Only those in sight exist.
import { byId, element } from "page/dom.js";
import { AXIS_HEIGHT, HEADING_HEIGHT } from "page/layout.js";

/**
 * @import { Band, Placed } from "page/layout.js"
 * @import { Store } from "page/state.js"
 */

export class Labels {
  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    this.container = byId("labels");
    /** @type {Map<string, HTMLElement>} */
    this.shown = new Map();
  }

  /** @param {Placed[]} placed */
  show(placed) {
    const focused = document.activeElement;
    /** @type {Map<string, HTMLElement>} */
    const shown = new Map();
    for (const [order, { band, y }] of placed.entries()) {
      const key = `${band.key} ${band.label}`;
      const label = this.shown.get(key) ?? this.make(band);
      Object.assign(label.style, { top: `${y - AXIS_HEIGHT}px`, height: `${band.height}px`, zIndex: order });
      if (band.kind === "heading") {
        label.children[0].ariaExpanded = String(!band.section.isCollapsed);
        label.children[1].ariaPressed = String(band.section.isPinned);
      } else {
        // The name of a tall track stays below its rank's heading.
        const heading = placed.find((other) => other.band.kind === "heading" && other.band.section === band.section);
        const hidden = Math.min((heading?.y ?? 0) + HEADING_HEIGHT - y, band.height - 2 * HEADING_HEIGHT);
        label.style.setProperty("--hidden", `${Math.max(0, hidden)}px`);
      }
      shown.set(key, label);
    }
    this.shown = shown;
    const labels = placed.toSorted((left, right) => left.band.top - right.band.top);
    const ordered = labels.map(({ band }) => /** @type {HTMLElement} */ (shown.get(`${band.key} ${band.label}`)));
    const { children } = this.container;
    if (ordered.length !== children.length || ordered.some((label, at) => label !== children[at])) {
      this.container.replaceChildren(...ordered);
      if (focused instanceof HTMLElement && this.container.contains(focused)) focused.focus({ preventScroll: true });
    }
  }

  /** @param {Band} band */
  make({ kind, label, note, section }) {
    if (kind !== "heading") {
      const made = element(`div.${kind}`, label, " ", element("span.note", note));
      made.title = `${label} ${note}`.trim();
      return made;
    }
    const collapse = element("button.collapse", label);
    collapse.title = label;
    collapse.onclick = () => this.toggle("collapsed", section.key);
    const pin = element("button.pin", "Pin");
    pin.ariaLabel = `Pin ${section.title}`;
    pin.onclick = () => this.toggle("pinned", section.key);
    return element("div.heading", collapse, pin);
  }

  /**
   * @param {"collapsed" | "pinned"} list
   * @param {string} key
   */
  toggle(list, key) {
    const keys = this.store.state[list];
    this.store.update({ [list]: keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key] });
  }
}
