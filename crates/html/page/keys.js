// The toolbar's buttons, and the keys that move the view and the selection.
import { callOf, neighbour, resolve } from "page/calls.js";
import { attend, byId } from "page/dom.js";
import { sectionKey } from "page/layout.js";

/**
 * @import { Timeline } from "page/timeline.js"
 * @import { Call } from "page/types.js"
 */

const ZOOM_STEP = 1.5;
/** How many tracks an arrow key looks through for a call in view. */
const MOST_TRACKS_SEARCHED = 100;

/**
 * @param {Timeline} timeline
 * @param {boolean} forward
 */
async function callBeside(timeline, forward) {
  const { source, state } = timeline.store;
  if (!state.call) return callInAnotherRow(timeline, true);
  const next = await neighbour(source, state.call, forward, forward ? state.outline.to : 0);
  return next && resolve(source, next);
}

/**
 * The call in view that is nearest to the selection, in the next row that has any.
 * @param {Timeline} timeline
 * @param {boolean} downward
 * @returns {Promise<?Call>}
 */
async function callInAnotherRow(timeline, downward) {
  const { source, state } = timeline.store;
  const { call } = state;
  const [from, to] = timeline.view;
  const ns = call ? Math.max(from, Math.min(call.start + (downward ? 0 : call.total / 2), to)) : from;
  const tracks = [...timeline.layout.tracks.values()].map(({ track }) => track);
  if (!downward) tracks.reverse();
  const topmost = timeline.placed.find(({ band }) => band.kind === "track")?.band.key;
  const first = Math.max(
    0,
    tracks.findIndex(({ id }) => id === (call?.track ?? topmost)),
  );
  for (const { id, threadId } of tracks.slice(first, first + MOST_TRACKS_SEARCHED)) {
    const rows = (await source.tile({ threads: [threadId], from, to, grain: timeline.grain, query: "" })).rows(id);
    if (!downward) rows.reverse();
    const isOwn = (/** @type {typeof rows[0]} */ row) => id === call?.track && row.lane === call?.lane;
    const exact = rows.findIndex((row) => isOwn(row) && row.starts[row.firstFrom(call?.start ?? 0)] === call?.start);
    for (const row of rows.slice(1 + (exact < 0 ? rows.findIndex(isOwn) : exact))) {
      // Going down, a child of the selection is preferred to whatever ends where it starts.
      const child = row.firstFrom(ns);
      const index = downward && call && row.ends[child] <= call.end ? child : row.nearest(ns);
      const found = row.length > 0 ? callOf({ row, index }) : null;
      if (found && timeline.shows(found)) return resolve(source, found);
    }
  }
  return null;
}

/** @param {Timeline} timeline */
export function connectKeys(timeline) {
  const { store } = timeline;
  const panStep = () => timeline.scroller.clientWidth / 8;
  // The selection, if it is in sight, stays in place.
  const pivot = () => {
    const { call } = store.state;
    const middle = call ? (call.start + call.end) / 2 : NaN;
    return middle >= timeline.view[0] && middle <= timeline.view[1] ? middle : undefined;
  };
  /** @type {Record<string, () => void>} */
  const anywhere = {
    w: () => timeline.zoom(1 / ZOOM_STEP, pivot()),
    s: () => timeline.zoom(ZOOM_STEP, pivot()),
    a: () => timeline.pan(-panStep()),
    d: () => timeline.pan(panStep()),
    0: () => timeline.fit(),
    f: () => store.state.call && timeline.zoomTo(store.state.call.start, store.state.call.end),
    m: () => {
      const { call, outline } = store.state;
      const [from, to] = call ? [call.start, call.end] : timeline.view.map(Math.round);
      store.update({ span: [Math.max(from, outline.from), Math.min(to, outline.to)] });
    },
    "/": () => byId("search").focus(),
    escape: () => {
      if (store.state.call) attend(timeline.select(null, "stay"));
      else store.update({ span: null, isLimited: false });
    },
  };
  // Each move starts from where the one before it has arrived.
  let moves = Promise.resolve();
  const move = (/** @type {() => Promise<?Call>} */ find) => {
    moves = attend(moves.then(() => timeline.select(find(), "pan")));
  };
  /** @type {Record<string, () => void>} */
  const onTimeline = {
    arrowleft: () => move(() => callBeside(timeline, false)),
    arrowright: () => move(() => callBeside(timeline, true)),
    arrowup: () => move(() => callInAnotherRow(timeline, false)),
    arrowdown: () => move(() => callInAnotherRow(timeline, true)),
    enter: anywhere.f,
  };
  addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey } = event;
    if (target === byId("search") || ctrlKey || metaKey || altKey) return;
    const key = event.key.toLowerCase();
    const action = (target === timeline.canvas && onTimeline[key]) || anywhere[key];
    if (!action) return;
    event.preventDefault();
    action();
  });

  const buttons = {
    "zoom-in": "w",
    "zoom-out": "s",
    fit: "0",
    "zoom-to-call": "f",
    "measure-call": "m",
    deselect: "escape",
  };
  for (const [id, key] of Object.entries(buttons)) byId(id).onclick = anywhere[key];
  byId("zoom-to-span").onclick = () => store.state.span && timeline.zoomTo(...store.state.span);

  const sections = () => [...new Set(store.state.outline.processes.map(sectionKey))];
  byId("collapse-all").onclick = () => store.update({ collapsed: store.state.collapsed.length > 0 ? [] : sections() });
  store.watch(["outline", "collapsed"], () => {
    byId("collapse-all").hidden = sections().length < 2;
    byId("collapse-all").textContent = store.state.collapsed.length > 0 ? "Expand all" : "Collapse all";
  });
}
