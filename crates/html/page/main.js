// Reads the data, and connects the search box, the timeline and the summary.
import { byId, element } from "page/dom.js";
import { counted, duration, visible } from "page/format.js";
import { modelOf } from "page/model.js";
import { Matches } from "page/search.js";
import { Summary } from "page/summary.js";
import { Timeline } from "page/timeline.js";

/** @import { Report } from "page/model.js" */

/** @param {Report} report */
function introduce(report) {
  const title = visible([...new Set(report.processes.map(({ command }) => command))].slice(0, 3).join(", ")) || "No events";
  document.title = `${title} · nvtxide`;
  byId("title").textContent = title;
  byId("facts").textContent = [
    counted(report.ranges, "range"),
    counted(report.marks, "mark"),
    counted(report.processes.length, "process"),
    duration(report.window[1] - report.window[0]),
    `recorded ${new Date(report.startUnixMs).toLocaleString()}`,
  ].join(" · ");
  const notes = report.notes.map(visible);
  if (report.grain !== null) {
    notes.unshift(
      `To keep this page small, neighbouring events shorter than ${duration(report.grain)} are merged in the ` +
        "timeline. The summary counts every one. To see them apart, export a window with --from and --to.",
    );
  }
  byId("notes").append(...notes.map((note) => element("li", note)));
}

/** @param {Report} report */
function connect(report) {
  const model = modelOf(report);
  const timeline = new Timeline(model);
  const input = /** @type {HTMLInputElement} */ (byId("search"));

  /** @param {?Matches} matches */
  function highlight(matches) {
    Object.assign(timeline, { matches, selected: null }).redraw();
    const caveat = report.grain === null ? "" : " (merged events go by their longest)";
    byId("matches").textContent = matches ? counted(matches.count, "match") + caveat : "";
    for (const id of ["previous", "next"]) byId(id).toggleAttribute("disabled", !matches?.count);
  }

  /** @param {1 | -1} direction */
  function step(direction) {
    const match = timeline.matches?.step(timeline.selected, direction);
    if (match) timeline.reveal(match, 2);
  }

  const summary = new Summary(report, model.styles, ({ name, domain }) => {
    input.value = name;
    highlight(new Matches(model, (style) => style.name === name, domain));
    const longest = timeline.matches?.longest();
    if (longest) timeline.reveal(longest, 2);
    scrollTo({ top: 0 });
  });

  input.oninput = () => {
    const query = input.value.toLowerCase();
    const holds = (/** @type {?string} */ text) => Boolean(text?.toLowerCase().includes(query));
    highlight(query ? new Matches(model, ({ name, category }) => holds(name) || holds(category)) : null);
    summary.filter(query);
  };
  input.onkeydown = ({ key, shiftKey }) => key !== "Enter" || step(shiftKey ? -1 : 1);
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  highlight(null);
}

const embedded = JSON.parse(byId("data").textContent ?? "");
introduce(embedded);
connect(embedded);
