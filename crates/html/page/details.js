// What the page says of a selection, of a measured span, and of whatever is under the pointer.
import { byId, element, setText, swatch } from "page/dom.js";
import { counted, displayName, duration, exact, number, visible } from "page/format.js";
import { processLabel, threadLabel } from "page/layout.js";
import { levelAt } from "page/levels.js";
import { look } from "page/palette.js";
import { FLAGS, LANES, firstWhere } from "page/tile.js";

/**
 * @import { CounterBand } from "page/layout.js"
 * @import { Store } from "page/state.js"
 * @import { Tile } from "page/tile.js"
 * @import { Call, Outline } from "page/types.js"
 * @typedef {Record<string, ?string | false | undefined>} Fields
 */

/** @param {Fields} fields */
function lines(fields) {
  return Object.entries(fields).flatMap(([name, value]) => (value ? [element("dt", name), element("dd", value)] : []));
}

/** @param {Call} call */
function title({ style, flags }) {
  return [swatch([look(style).fill]), displayName(style.name) + (flags & FLAGS.otherNames ? " and others" : "")];
}

/**
 * @param {Call} call
 * @returns {Fields}
 */
function durationFields({ lane, start, end, flags, count, total, longest }) {
  const isRange = lane !== LANES.marks;
  const doubt = flags & FLAGS.cut ? " recorded: cut short" : flags & FLAGS.open ? " or more: not closed" : "";
  return {
    Merged: count > 1 && `${counted(count, isRange ? "range" : "mark")} over ${duration(end - start)}`,
    Duration: isRange && count === 1 && duration(total) + doubt,
    Total: isRange && count > 1 && duration(total),
    Longest: isRange && count > 1 && duration(longest),
  };
}

/**
 * @param {Call} call
 * @param {Outline} outline
 * @returns {Fields}
 */
function allFields(call, outline) {
  const { lane, start, end, flags, count, style, payload, path } = call;
  const process = outline.processes.find(({ tracks }) => tracks.some(({ id }) => id === call.track));
  const track = process?.tracks.find(({ id }) => id === call.track);
  const isInstant = lane === LANES.marks && count === 1;
  const isOpen = Boolean(flags & FLAGS.open);
  return {
    [isInstant ? "Time" : "Start"]: exact(start),
    End: !isInstant && (isOpen ? `none by ${exact(end)}` : exact(end)),
    ...durationFields(call),
    "Self time": lane !== LANES.marks && count === 1 && !isOpen && duration(call.self),
    Payload: payload && visible(payload),
    Category: style.category && visible(style.category),
    Domain: track?.domain && visible(track.domain),
    Rank: process?.rank?.toString(),
    Thread: track && threadLabel(track) + (track.thread === null || track.tid === 0 ? "" : ` (${track.tid})`),
    Process: process && processLabel(process),
    Path: lane >= LANES.nested && [...path, style.name].map(displayName).join(" › "),
  };
}

/** @param {Store} store */
export function connectDetails(store) {
  store.watch(["call"], () => {
    const { call, outline } = store.state;
    byId("selection").classList.toggle("empty", !call);
    byId("call-name").replaceChildren(...(call ? title(call) : ["Nothing is selected"]));
    byId("call-fields").replaceChildren(...(call ? lines(allFields(call, outline)) : []));
  });

  const limit = /** @type {HTMLInputElement} */ (byId("limit"));
  limit.onchange = () => store.update({ isLimited: limit.checked });
  byId("clear-span").onclick = () => store.update({ span: null, isLimited: false });
  store.watch(["span", "isLimited"], () => {
    const { span, isLimited } = store.state;
    byId("span").hidden = !span;
    limit.checked = isLimited;
    setText("span-text", span ? `${duration(span[1] - span[0])}, from ${exact(span[0])} to ${exact(span[1])}` : "");
  });
}

/**
 * @param {Call} call
 * @param {Outline} outline
 * @param {MouseEvent} pointer
 */
export function showCallCard(call, outline, pointer) {
  showCard(title(call), { ...allFields(call, outline), Process: null, Path: null }, pointer);
}

/**
 * @param {CounterBand} band
 * @param {?Tile} tile
 * @param {number} ns
 * @param {MouseEvent} pointer
 */
export function showCounterCard({ counter, label }, tile, ns, pointer) {
  const samples = tile?.counters.get(counter.id) ?? [];
  const next = firstWhere(0, samples.length, (at) => samples[at][0] > ns);
  if (next === 0) return;
  const [time, last, low, high] = samples[next - 1];
  const Value = `${number(levelAt(counter, samples, next, ns) ?? last)} ${visible(counter.unit ?? "")}`;
  showCard([label], { Value, Merged: low < high && `${number(low)} to ${number(high)}`, Since: exact(time) }, pointer);
}

/**
 * @param {(string | Node)[]} heading
 * @param {Fields} fields
 * @param {MouseEvent} pointer
 */
function showCard(heading, fields, { clientX, clientY }) {
  const card = byId("card");
  card.hidden = false;
  card.replaceChildren(element("strong", ...heading), element("dl", ...lines(fields)));
  card.style.left = "0";
  const beside = (/** @type {number[]} */ ...[at, size, room]) =>
    `${Math.max(0, at + 16 + size > room ? at - 12 - size : at + 14)}px`;
  card.style.top = beside(clientY, card.offsetHeight, innerHeight);
  card.style.left = beside(clientX, card.offsetWidth, document.documentElement.clientWidth);
}

export function hideCard() {
  byId("card").hidden = true;
}
