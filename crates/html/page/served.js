// The trace as `nvtxide view` serves it. src/viewer.rs answers.
import { Tile } from "page/tile.js";

/** @import { Source } from "page/types.js" */

/** The answer to a search that a newer one has replaced. */
const NO_CONTENT = 204;

/** @param {object} question */
async function ask(question) {
  const response = await fetch("ask", { method: "POST", body: JSON.stringify(question) }).catch(() => {
    throw new Error("nvtxide view does not answer. Is it still running?");
  });
  if (response.status === NO_CONTENT) throw new DOMException("replaced", "AbortError");
  if (!response.ok) throw new Error(`nvtxide view refused a question: ${await response.text()}`);
  return response;
}

/** @param {object} question */
async function askForJson(question) {
  return (await ask(question)).json();
}

/** @param {number} ns */
function whole(ns) {
  return Math.max(0, Math.round(ns));
}

/** @type {Source} */
export const served = {
  isServed: true,
  outline: () => askForJson({ ask: "outline" }),
  summary: (table, span) => askForJson({ ask: "summary", table, span: span?.map(whole) }),
  search: (query) => askForJson({ ask: "search", query }),
  step(query, { track, lane, start, end }, forward) {
    return askForJson({ ask: "step", query, forward, from: { track, lane, start: whole(start), end: whole(end) } });
  },
  async tile({ threads, from, to, grain, query }) {
    const response = await ask({ ask: "tile", threads, from: whole(from), to: whole(to), grain: whole(grain), query });
    return new Tile(await response.arrayBuffer());
  },
};
