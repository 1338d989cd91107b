// Traces that are too large to draw, to send or to export whole.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { check, exported, ns, record, served } from "./harness.mjs";

/** Runs in a page. Lists the runs that cross the start or the end of a range in the row above. */
function strays(tile) {
  const found = [];
  for (const { nested } of tile.tracks.values()) {
    for (const [depth, row] of nested.slice(1).entries()) {
      for (let at = 0; at < row.length; at++) {
        const parent = nested[depth].firstReaching(row.ends[at]);
        if (!(nested[depth].starts[parent] <= row.starts[at])) found.push(`${row.starts[at]} at depth ${depth + 1}`);
      }
    }
  }
  return found.slice(0, 5);
}

/** Runs in a page. */
async function embedded(
  report = document.querySelector("#report").textContent,
  tile = document.querySelector("#tile").textContent,
) {
  return (await import("page/embedded.js")).openEmbedded(report, tile);
}

async function open(user, url) {
  await user.open(url);
  await user.page.evaluate(`${strays}; ${embedded}`);
}

check("a page holds every one of three million ranges", async (user) => {
  await open(user, exported(record("flood", { count: 3_000_000 })));
  assert.equal(await user.text("#notes"), "");
  await user.search("inner");
  await user.holding("Shift", () => user.press("Enter"));
  assert.equal(await user.text("#matches"), "2,699,999 of 2,699,999");
  await user.search("299999");
  await user.press("Enter");
  const { name, Payload } = await user.selection();
  assert.deepEqual([name, Payload], ["outer", "299999"]);

  // Smoothness, without a clock: a frame draws no more boxes than its two rows have pixels.
  await user.search("");
  await user.page.$eval("canvas", (canvas) => {
    window.boxes = 0;
    canvas.getContext("2d").fillRect = function (...area) {
      window.boxes++;
      CanvasRenderingContext2D.prototype.fillRect.apply(this, area);
    };
    document.querySelector("#fit").click();
  });
  await user.settle();
  const boxes = await user.page.evaluate(() => window.boxes);
  assert.ok(boxes > 10 && boxes < 2500, `${boxes} boxes`);
  assert.ok((await user.colors())["32,64,192"] > 900 * 19 * 0.6, "dense ranges leave gaps");
});

check("a page of more is merged, but keeps each row's longest call and its count", async (user) => {
  await open(user, exported(record("flood", { count: 6_000_000 })));
  assert.match(await user.text("#notes"), /shorter than .* are merged/);
  assert.deepEqual((await user.column("Count")).sort(), ["1", "1", "5,399,999", "600,000"]);
  await user.click(await user.row("stall"));
  assert.equal((await user.selection()).Payload, "254321");
  await user.search("");
  await user.click(await user.row("rare"));
  const { Duration, Path } = await user.selection();
  assert.deepEqual([Duration, Path], [(await user.column("Max"))[0], "outer › rare"]);
  await user.search("inner");
  assert.equal(await user.text("#matches"), "5,399,999 matches");
  assert.deepEqual(await user.page.evaluate(async () => strays((await embedded()).whole)), []);
});

check("the server shows every call of a large trace", async (user) => {
  await open(user, (await served(record("flood", { count: 6_000_000 }))).url);
  await user.until(() => document.querySelector("#facts").textContent.startsWith("6,000,001 ranges"));
  await user.search("456789");
  await user.press("Enter");
  await user.page.focus("canvas");
  await user.press("ArrowRight", "ArrowRight", "ArrowLeft");
  assert.equal((await user.selection()).Payload, "456790");
  await user.press("Enter", "ArrowDown");
  const inner = await user.selection();
  assert.equal(inner.Path, "outer › inner");
  await user.search("inner");
  assert.equal(await user.text("#matches"), `${(456790 * 9).toLocaleString("en-US")} of 5,399,999`);
  await user.press("Enter");
  assert.ok(ns((await user.selection()).Start) >= ns(inner.End));
  assert.ok((await user.labels()).inner);
});

check("the server and the file give the same answers", async (user) => {
  const trace = record("mixed", { count: 700_000 });
  const page = readFileSync(new URL(exported(trace)), "utf8");
  await open(user, (await served(trace)).url);
  const packed = ["report", "tile"].map((id) => page.match(new RegExp(`id="${id}"[^>]*>([^<]*)`))[1]);
  const { differences, counts } = await user.page.evaluate(compare, packed);
  assert.deepEqual(differences.slice(0, 10), []);
  assert.ok(
    Object.values(counts).every((count) => count > 0),
    JSON.stringify(counts),
  );
});

/** Runs in a page. The file holds every event, so it is the truth. */
async function compare(packed) {
  const [file, { served: server }] = [await embedded(...packed), await import("page/served.js")];
  const { callOf, neighbour, resolve } = await import("page/calls.js");
  const { keyOf } = await import("page/figures.js");
  const differences = [];
  const counts = { runs: 0, singles: 0, steps: 0, rows: 0, samples: 0 };
  const same = (what, ...both) => {
    const [left, right] = both.map((it) => JSON.stringify(it));
    if (left !== right) differences.push(`${what}: ${left} on the server, ${right} in the file`);
  };
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const outline = await file.outline();
  const tracks = outline.processes[0].tracks;
  const threads = [...new Set(tracks.map(({ threadId }) => threadId))];
  const someTime = () => Math.floor(outline.from + random() * (outline.to - outline.from));

  for (let length = outline.to - outline.from; length > 500; length /= 2.5) {
    const from = Math.floor(outline.from + random() * (outline.to - outline.from - length));
    const [to, grain] = [from + Math.floor(length), Math.max(1, Math.round(length / 1000))];
    const tile = await server.tile({ threads, from, to, grain, query: "" });
    differences.push(...strays(tile));
    for (const { id } of tracks) {
      for (const lane of new Set(file.whole.rows(id).map((row) => row.lane))) {
        const rowsOf = (it) => it.rows(id).filter((row) => row.lane === lane);
        const spansOf = (it) =>
          rowsOf(it).flatMap((row) =>
            Array.from(row.starts.subarray(row.firstReaching(from), row.firstFrom(to + 1)), (start, at) => ({
              row,
              index: row.firstReaching(from) + at,
            })),
          );
        const [shown, all] = [spansOf(tile), spansOf(file.whole)];
        const length = ({ row, index }) => row.ends[index] - row.starts[index];
        const count = (spans) => spans.reduce((sum, { row, index }) => sum + row.count(index), 0);
        const long = (spans) =>
          spans
            .filter((it) => length(it) > 2 * grain)
            .map(
              ({ row, index }) =>
                `${row.starts[index]} ${row.ends[index]} ${row.style(index).name} ${row.count(index)}`,
            )
            .sort();
        same(`long ranges of lane ${lane} at grain ${grain}`, long(shown), long(all));
        // Only a run at an edge may hold events from beyond it.
        const inner = shown.filter(({ row, index }) => row.starts[index] >= from && row.ends[index] <= to);
        same(
          `events of lane ${lane} at grain ${grain} are all there`,
          count(inner) <= all.length && all.length <= count(shown),
          true,
        );
        for (const { row, index } of shown) counts[row.count(index) > 1 ? "runs" : "singles"]++;
      }
    }
    for (const [id, samples] of grain === 1 ? tile.counters : []) {
      const within = (all) => all.filter(([time]) => time >= from && time <= to);
      same("samples", within(samples), within(file.whole.counters.get(id)));
    }
    counts.samples += [...tile.counters.values()].flat().length;
  }

  const plain = (call) => call && { ...call, flags: 0, style: call.style.name, self: call.flags & 1 ? 0 : call.self };
  for (const query of ["rare", "alpha", "7777", "2.25", "io"]) {
    const sorted = ({ count, rows }) => [count, rows.map((row) => `${keyOf(row)} ${row.count}`).sort()];
    same(`search ${query}`, sorted(await server.search(query)), sorted(await file.search(query)));
    for (const [start, forward] of [
      [someTime(), true],
      [someTime(), false],
      [outline.to, true],
      [0, false],
    ]) {
      const from = { track: null, lane: 0, start, end: start };
      const step = await file.step(query, from, forward);
      // Calls that start in the same nanosecond may come in either order.
      const near = (other) => [other.call.start, Math.abs(other.position - step.position) < 3];
      same(`step to ${query}`, near(await server.step(query, from, forward)), near(step));
      same("call", plain(await resolve(server, step.call)), plain(await resolve(file, step.call)));
      const beside = (source) => neighbour(source, step.call, forward, forward ? outline.to : 0);
      same("neighbour", await beside(server), await beside(file));
      counts.steps++;
    }
  }
  const [row] = file.whole.rows(tracks[0].id);
  same("open range", plain(await resolve(server, callOf({ row, index: 0 }))), plain(callOf({ row, index: 0 })));

  for (const table of ["names", "tree"]) {
    const start = someTime();
    const span = [start, start + Math.floor((outline.to - outline.from) / 50)];
    const exact = ({ rows }) =>
      rows
        .map((row) => `${keyOf(row)} ${row.depth} ${[0, 1, 2, 3, 6, 7].map((at) => row.figures[0] && row.figures[at])}`)
        .sort();
    // The server leaves out the least of thousands of rows.
    const [theirs, ours] = [await server.summary(table, span), exact(await file.summary(table, span))];
    const unknown = exact(theirs).filter((row) => !ours.includes(row));
    same(`${table} of a span`, [unknown.slice(0, 3), theirs.rows.length + theirs.omitted], [[], ours.length]);
    counts.rows += ours.length;
  }
  return { differences, counts };
}

check("endless long names still fit", async (user) => {
  await user.open(exported(record("names", { count: 130_000 })));
  assert.match(await user.text("#notes"), /are merged/);
  assert.equal(await user.text("#more"), "125,000 rows with less total time are left out.");
  await user.click("#show-more");
  assert.equal((await user.column("Name")).length, 600);
});

check("deep unclosed ranges on many threads still fit", async (user) => {
  await user.open(exported(record("threads")));
  assert.match(await user.text("#notes"), /never closed.*: 20000\.[^]*not drawn: 1000\./);
  await user.search("g");
  await user.holding("Shift", () => user.press("Enter"));
  assert.equal((await user.selection()).Path.split(" › ").length, 200);
  assert.ok(await user.page.$eval("#scroller", (scroller) => scroller.scrollTop > 300_000));
});
