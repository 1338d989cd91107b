// The page's title, and what a reader must know in order to trust the rest.
import { byId, element, setText } from "page/dom.js";
import { counted, duration, exact, visible } from "page/format.js";

/** @import { Outline } from "page/types.js" */

/** @param {Outline} outline */
function windowNote({ window: [from, to] }) {
  const time = (/** @type {number} */ ns) => exact(ns).replace(/[\d.]+/, (digits) => String(Number(digits)));
  const edges = `from ${from === null ? "its start" : time(from)} to ${to === null ? "its end" : time(to)}`;
  return `This is a window of the trace, ${edges}. Nothing outside it is shown or counted.`;
}

/**
 * @param {Outline} outline
 * @param {boolean} isServed
 */
export function showHeader(outline, isServed) {
  const commands = new Set(outline.processes.map(({ command }) => command));
  const title = visible([...commands].slice(0, 3).join(", ")) || "No events";
  document.title = `${title} · nvtxide`;
  setText("title", title);
  const counts = `${counted(outline.ranges, "range")} · ${counted(outline.marks, "mark")}`;
  const facts = [
    outline.isSketch ? "Still reading: for now, a wide view shows only a sample of the short calls" : counts,
    counted(outline.processes.length, "process"),
    duration(outline.to - outline.from),
    `recorded ${new Date(outline.startUnixMs).toLocaleString()}`,
  ];
  if (outline.isLive) facts.push(isServed ? "live" : "still running when exported");
  setText("facts", facts.join(" · "));

  const notes = outline.isSketch ? [] : outline.notes.map(visible);
  if (outline.grain > 0) {
    notes.unshift(
      `To keep this page small, neighbouring events shorter than ${duration(outline.grain)} are merged in the ` +
        "timeline. The summary counts every one. To see them apart, use nvtxide view, or export a window.",
    );
  }
  if (outline.window.some((edge) => edge !== null)) notes.unshift(windowNote(outline));
  if (byId("notes").textContent !== notes.join(""))
    byId("notes").replaceChildren(...notes.map((note) => element("li", note)));
}
