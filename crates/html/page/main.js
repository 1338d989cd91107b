// Opens the trace, from the page's own file or from the server, and connects the page's parts.
import { connectAddress } from "page/address.js";
import { connectDetails } from "page/details.js";
import { attend, byId, report, setText } from "page/dom.js";
import { openEmbedded } from "page/embedded.js";
import { Gestures } from "page/gestures.js";
import { showHeader } from "page/header.js";
import { connectKeys } from "page/keys.js";
import { Search } from "page/search.js";
import { served } from "page/served.js";
import { Store } from "page/state.js";
import { SummaryTable } from "page/summary.js";
import { Timeline } from "page/timeline.js";

/** A trace that looks finished may go on too: another host's processes cannot be seen to live. */
const POLL_MS = { sketch: 200, live: 1000, finished: 3000 };

/** @param {Store} store */
async function follow(store) {
  for (;;) {
    const { isSketch, isLive } = store.state.outline;
    await new Promise((done) => setTimeout(done, POLL_MS[isSketch ? "sketch" : isLive ? "live" : "finished"]));
    if (document.hidden) continue;
    try {
      const outline = await store.source.outline();
      setText("problem", "");
      if (JSON.stringify(outline) !== JSON.stringify(store.state.outline)) store.update({ outline });
    } catch (error) {
      report(error);
    }
  }
}

async function start() {
  const [packedReport, packedTile] = ["report", "tile"].map((id) => byId(id).textContent ?? "");
  const source = packedReport ? await openEmbedded(packedReport, packedTile) : served;
  const store = new Store(source, await source.outline());
  store.watch(["outline"], () => showHeader(store.state.outline, source.isServed));
  const timeline = new Timeline(store);
  new Gestures(timeline);
  connectKeys(timeline);
  connectDetails(store);
  const search = new Search(timeline);
  await connectAddress(store, timeline);
  timeline.paint();
  new SummaryTable(search);
  if (source.isServed) follow(store);
}

attend(start());
