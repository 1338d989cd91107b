// Keeps the view, the selection and the search in the address, so that a link or a reload returns there.
import { resolve } from "page/calls.js";
import { attend } from "page/dom.js";

/**
 * @import { State, Store } from "page/state.js"
 * @import { Timeline } from "page/timeline.js"
 * @import { Span } from "page/types.js"
 */

/** Browsers refuse to change the address much more often. */
const DELAY_MS = 150;

/** @param {State} state */
function hashOf({ view, call, query, span, isLimited, table, collapsed, pinned }) {
  const fields = {
    view: view?.map(Math.round).join("_"),
    call: call && [call.track, call.lane, call.start, call.end].join("_"),
    search: query,
    span: span?.join("_"),
    limit: isLimited && "span",
    table: table !== "names" && table,
    collapsed: collapsed.join("_"),
    pinned: pinned.join("_"),
  };
  return String(new URLSearchParams(Object.entries(fields).flatMap(([key, value]) => (value ? [[key, value]] : []))));
}

/**
 * @param {string[]} parts
 * @returns {?Span}
 */
function spanOf(parts) {
  const [from, to] = parts.map(Number);
  return from <= to && Number.isFinite(to - from) ? [from, to] : null;
}

/**
 * @param {Store} store
 * @param {Timeline} timeline
 */
async function restore(store, timeline) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const parts = (/** @type {string} */ key) => fields.get(key)?.split("_") ?? [];
  const [table, span, view] = [fields.get("table"), spanOf(parts("span")), spanOf(parts("view"))];
  store.update({
    span,
    query: fields.get("search")?.trim() ?? "",
    isLimited: Boolean(span && fields.has("limit")),
    table: table === "tree" || table === "ranks" ? table : "names",
    collapsed: parts("collapsed"),
    pinned: parts("pinned"),
  });
  if (view) timeline.show(view[0], view[1] - view[0]);
  else timeline.fit();

  const [track, lane, ...times] = parts("call");
  const [start, end] = spanOf(times) ?? [NaN, NaN];
  const call = start >= 0 ? await resolve(store.source, { track, lane: Number(lane), start, end }) : null;
  store.update({ call });
  if (call) timeline.scrollTo(call);
}

/**
 * @param {Store} store
 * @param {Timeline} timeline
 */
export async function connectAddress(store, timeline) {
  await restore(store, timeline);
  addEventListener("hashchange", () => attend(restore(store, timeline)));
  let isResting = false;
  function write() {
    const hash = hashOf(store.state);
    if (isResting || hash === location.hash.slice(1)) return;
    isResting = true;
    // A sandboxed frame may not change its address, and the page works all the same.
    try {
      history.replaceState(null, "", `#${hash}`);
    } catch {
      return;
    }
    setTimeout(() => {
      isResting = false;
      write();
    }, DELAY_MS);
  }
  store.watch(["view", "call", "query", "span", "isLimited", "table", "collapsed", "pinned"], write);
}
