// What people do with a page, by mouse, keyboard and touch.
import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { check, isChromium, isServed, ns, nvtxide, record, served, shown, startJob } from "./harness.mjs";

const small = await shown(record("small"));
const faults = await shown(record("faults"));
const ranks = await shown(record("small", { ranks: 8 }));
const interpolated = await shown(record("interpolated"));
const [BLUE, GREEN_WITH_ALPHA_0] = ["32,64,192", "0,160,80"];
const PHONE = { width: 420, height: 800, hasTouch: true };

const lengthOf = ([from, to]) => to - from;
const headings = (user) => user.texts("#labels .collapse").then((all) => all.map((text) => text.split(" · ")[0]));
const eventsOf = (folder) => nvtxide("export", folder, "-o", "-").trim().split("\n").map(JSON.parse);

check("the page shows the program's colours and a table that sorts", async (user) => {
  await user.open(small);
  assert.match(await user.text("#facts"), /^7 ranges · 1 mark · 1 process/);
  assert.match(await user.text("#notes"), /^Ranges never closed.*: 1\.$/);
  const colors = await user.colors();
  assert.ok(colors[BLUE] > 1000 && colors[GREEN_WITH_ALPHA_0] > 100);
  assert.equal((await user.column("Name"))[0], "all");
  await user.click('[data-key="Count"]');
  assert.deepEqual(await user.column("Count"), ["3", "1", "1", "1", "1"]);
  await user.click('[data-key="Name"]');
  assert.deepEqual(await user.column("Name"), ["all", "checkpoint mark", "download", "step", "upload"]);
  await user.click('[data-key="Name"]');
  assert.deepEqual(await user.column("Domain"), ["io", "", "io", "", ""]);
  assert.ok(await user.page.$eval("#table", (table) => table.scrollWidth <= table.clientWidth));
  const counter = await user.point(0.5, 0, 2);
  await user.page.mouse.move(counter.x, counter.y);
  assert.match(await user.text("#card"), /^queue\s+Value\s+17/);
});

check("a counter is drawn with its interpolation and its limits", async (user) => {
  await user.open(interpolated);
  const valueAt = async (share, track) => {
    const { x, y } = await user.point(share, 0, track);
    await user.page.mouse.move(x, y);
    return Number(/Value\s+([\d.]+)/.exec(await user.text("#card"))[1]);
  };
  assert.ok(Math.abs((await valueAt(0.5, 0)) - 50) < 5);
  assert.equal(await valueAt(0.5, 1), 100);
  // A quarter of the height is filled, so the upper part is plain.
  const { x, y } = await user.point(0.53, 0, 1);
  await user.page.mouse.move(0, 0);
  const count = async (top) => Object.keys(await user.colors({ x, y: top, width: 1, height: 22 })).length;
  assert.ok((await count(y - 11)) === 1 && (await count(y + 5)) > 1);
});

check("a click selects, and the mouse zooms and pans", async (user) => {
  await user.open(small);
  await user.search("step");
  await user.press("Enter", "Enter");
  await user.search("");
  await user.click("#deselect");
  const middle = await user.point(0.5, 1);
  await user.page.mouse.click(middle.x, middle.y);
  await user.settle();
  const { name, Start, End, Duration, Payload, Category, Thread, Path, "Self time": self } = await user.selection();
  assert.deepEqual([name, Payload, Category, Path], ["step", "1", "compute", "all › step"]);
  assert.match(Thread, /^trainer \(\d+\)$/);
  const exact = eventsOf(record("small")).filter((event) => event.name === "step")[1];
  assert.deepEqual([ns(Start), ns(End)], [exact.start_ns, exact.end_ns]);
  assert.equal(self, Duration);

  const before = await user.view();
  await user.wheel(middle, -300);
  const zoomed = await user.view();
  assert.ok(lengthOf(zoomed) < lengthOf(before) / 2);
  await user.drag(middle, { x: middle.x - 200, y: middle.y });
  assert.ok((await user.view())[0] > zoomed[0] + lengthOf(zoomed) / 6);
  assert.equal((await user.selection()).Payload, "1");
  await user.page.mouse.click(middle.x, middle.y, { count: 2 });
  assert.deepEqual(await user.view(), before);
  await user.click("#fit");
  assert.equal(await user.view(), null);
});

check("the keyboard alone selects, zooms, measures and activates a row", async (user) => {
  await user.open(small);
  const focused = () => user.page.evaluate(() => document.activeElement.id);
  for (let tabs = 0; (await focused()) !== "timeline" && tabs < 20; tabs++) await user.page.keyboard.press("Tab");
  await user.press("ArrowRight");
  const all = await user.selection();
  const inside = eventsOf(record("small"))
    .filter(({ name }) => name === "step")
    .reduce((sum, step) => sum + step.end_ns - step.start_ns, 0);
  assert.equal(all.name, "all");
  assert.ok(Math.abs(ns(all["Self time"]) / (ns(all.End) - ns(all.Start) - inside) - 1) < 0.01);
  await user.press("ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft");
  const step = await user.selection();
  assert.equal(step.Payload, "1");
  await user.press("Enter", "m");
  assert.equal(await user.text("#span-text"), `${step.Duration}, from ${step.Start} to ${step.End}`);
  const view = await user.view();
  await user.press("w", "d");
  const moved = await user.view();
  assert.ok(lengthOf(moved) < lengthOf(view) && moved[0] + moved[1] > view[0] + view[1]);
  await user.press("ArrowUp");
  assert.equal((await user.selection()).name, "all");
  await user.press("0", "Escape");
  assert.equal((await user.selection()).name, "Nothing is selected");

  await user.page.focus(await user.row("upload"));
  await user.press(" ");
  assert.equal((await user.selection()).name, "upload");
  assert.match(await user.page.evaluate(() => document.activeElement.innerText), /^upload/);
});

check("fingers select, pan, pinch and measure, and a phone shows whole figures", async (user) => {
  await user.open(faults, PHONE);
  const { touchscreen } = user.page;
  const swipe = async (from, by) => {
    const finger = await touchscreen.touchStart(from.x, from.y);
    for (const share of [0.3, 0.6, 1]) await finger.move(from.x + by * share, from.y);
    // A finger that lifts at speed starts a fling, which the next tap would only stop.
    await sleep(200);
    await finger.end();
    await user.settle();
  };
  const top = await user.point(0.5, 0);
  await touchscreen.tap(top.x, top.y);
  await user.settle();
  assert.equal((await user.selection()).name, "all");

  const [still, moving] = [
    await touchscreen.touchStart(top.x - 20, top.y),
    await touchscreen.touchStart(top.x + 20, top.y),
  ];
  for (const by of [50, 80, 120]) await moving.move(top.x + by, top.y);
  await moving.end();
  await still.end();
  const pinched = await user.view();
  assert.ok(lengthOf(pinched) < ns((await user.selection()).Duration) / 2);
  await swipe(top, -100);
  assert.ok((await user.view())[0] > pinched[0]);
  await user.page.tap("#measure");
  await swipe(top, 80);
  assert.ok(Math.abs(ns(await user.text("#span-text")) / lengthOf(pinched) - 80 / 306) < 0.03);

  await user.page.tap("#fit");
  const long = await user.point(0.5, 2);
  // Both taps are sent at once, so that a busy machine cannot pull them apart.
  await user.page.$eval(
    "canvas",
    (canvas, { x, y }) => {
      canvas.setPointerCapture = () => {};
      for (const type of ["pointerdown", "pointerup", "pointerdown", "pointerup"]) {
        canvas.dispatchEvent(new PointerEvent(type, { pointerType: "touch", clientX: x, clientY: y }));
      }
    },
    long,
  );
  const filled = lengthOf(await user.view());
  assert.ok(Math.abs(filled / ns((await user.selection()).Duration) - 1.2) < 0.02);

  const cutOff = await user.page.$$eval("td, #toolbar button, #call-fields dd", (all) =>
    all
      .filter((it) => it.scrollWidth > it.clientWidth + 1 || it.getBoundingClientRect().right > innerWidth)
      .map((it) => it.textContent),
  );
  assert.deepEqual(cutOff, []);
  assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), true);
  assert.deepEqual(await user.violations(), []);
});

check("a dragged span is measured and limits the summary as stats does", async (user) => {
  await user.open(faults);
  await user.click(await user.row("decode"));
  await user.search("");
  const ruler = (await user.box("canvas")).y + 12;
  await user.drag({ x: (await user.point(0.4, 0)).x, y: ruler }, { x: (await user.point(0.97, 0)).x, y: ruler });
  const [length, from, to] = (await user.text("#span-text")).split(/, from | to /).map(ns);
  assert.ok(Math.abs(length / lengthOf(await user.view()) - 0.57) < 0.01);
  await user.click("#limit");
  const rows = nvtxide("stats", record("faults"), "--from", `${from}ns`, "--to", `${to}ns`, "--format", "csv")
    .trim()
    .split("\n");
  const [names, decode] = [rows[0].split(","), rows.find((row) => row.includes("decode")).split(",")];
  const titles = await user.page.$$eval(`${await user.row("decode")} td`, (cells) =>
    cells.map((cell) => cell.title || cell.textContent),
  );
  const figures = titles.slice(1, 4).map((text) => text.replace(/\D/g, ""));
  assert.deepEqual(
    figures,
    ["count", "total_ns", "self_ns"].map((name) => decode[names.indexOf(name)]),
  );
  assert.ok(figures[0] < 40);
  await user.click("#clear-span");
  assert.equal((await user.column("Count"))[(await user.column("Name")).indexOf("decode")], "40");

  await user.holding("Shift", async () => user.drag(await user.point(0.2, 1), await user.point(0.3, 1)));
  assert.ok(await user.isShown("#span"));
});

check("the address returns to the view, the selection and the search", async (user) => {
  await user.open(faults);
  await user.search("decode");
  await user.press("Enter", "Enter", "Enter");
  await user.click("#measure-call");
  await user.click('input[value="tree"]');
  const state = async () => [
    await user.view(),
    await user.selection(),
    await user.text("#matches"),
    await user.text("#span-text"),
    await user.colors(),
  ];
  const before = await state();
  assert.equal(before[2], "3 of 40");
  await user.open(await user.page.evaluate(() => location.href));
  assert.deepEqual(await state(), before);
  assert.deepEqual(await user.column("Name"), ["all", "step #", "decode"]);
  await user.open(`${faults}#view=x_y&call=9_9_9_9&span=5&table=%3Cb%3E&pinned=nobody`);
  assert.equal(await user.text("#problem"), "");
});

check("a search finds names, payloads, threads, domains and ranks, from the view on", async (user) => {
  await user.open(ranks);
  const counts = { COMPUTE: 24, "rank 3": 8, trainer: 64, io: 24, "step ": 24, nothing: 0 };
  for (const [text, count] of Object.entries(counts)) {
    await user.search(text);
    assert.equal(await user.text("#matches"), `${count} matches`, text);
  }
  assert.equal(await user.text("#more"), "Nothing matches.");

  await user.open(faults);
  await user.search("2.5");
  assert.deepEqual([await user.text("#matches"), await user.column("Name")], ["1 match", ["load"]]);
  await user.search("checkpoint");
  assert.deepEqual([await user.column("Name"), await user.column("Count")], [["checkpoint mark"], ["1"]]);
  await user.search("1030");
  await user.press("Enter");
  await user.click("#deselect");
  await user.search("decode");
  await user.press("Enter");
  assert.deepEqual([await user.text("#matches"), (await user.selection()).Payload], ["31 of 40", "1030"]);

  // The card of the match under the pointer must not stay beside the next one.
  const middle = await user.point(0.5, 2);
  await user.page.mouse.move(middle.x, middle.y);
  assert.match(await user.text("#card"), /1030/);
  await user.press("Enter");
  assert.deepEqual([await user.isShown("#card"), (await user.selection()).Payload], [false, "1031"]);
  await user.holding("Shift", () => user.press("Enter", "Enter"));
  assert.equal(await user.text("#matches"), "30 of 40");

  const ink = await user.page.evaluate(() => getComputedStyle(document.body).getPropertyValue("--text"));
  assert.deepEqual((await user.labels())["step 29"], { alpha: 1, ink });
});

check("a row leads to the call that gave its Max, and the box agrees with the table", async (user) => {
  await user.open(faults);
  assert.match(await user.text("#scope"), /grouped/);
  await user.search("d");
  await user.click(await user.row("decode"));
  assert.equal(await user.page.$eval("#search", (input) => input.value), "decode");
  assert.deepEqual([await user.column("Name"), await user.column("Count")], [["decode"], ["40"]]);
  const longest = await user.selection();
  assert.equal(longest.Duration, (await user.column("Max"))[0]);
  assert.equal(await user.text("#matches"), `${longest.Payload - 999} of 40`);
  assert.ok((ns(longest.End) - ns(longest.Start)) / lengthOf(await user.view()) > 0.8);

  // The other "load" was never closed, and is drawn longer.
  await user.search("");
  await user.click(await user.row("load"));
  assert.equal((await user.selection()).Payload, "2.5");
  await user.search("");
  await user.click(await user.row("step #"));
  assert.equal((await user.selection()).name, `step ${longest.Payload - 1000}`);
  await user.search("");
  await user.click(await user.row("all"));
  assert.equal(await user.view(), null);
});

check("white ranges, two colours of one name and long thread names can be made out", async (user) => {
  await user.open(faults);
  const stripes = await user.page.$eval(
    `${await user.row("two colours")} .swatch`,
    (swatch) => swatch.style.background,
  );
  assert.match(stripes, /16, 16, 224.*224, 16, 16/);
  const colors = await user.colors();
  assert.ok(colors["224,16,16"] > 0 && colors["16,16,224"] > 0);
  assert.ok(
    await user.page.$eval(
      "#labels .track",
      (label) => label.scrollHeight <= label.clientHeight && label.scrollWidth <= label.clientWidth,
    ),
  );
  assert.match(await user.text("#labels .track"), /too long for its column$/);

  await user.click(await user.row("white"));
  await user.search("");
  await user.click("#deselect");
  const { x, y } = await user.point(0.5, 1);
  const around = await user.colors({ x, y: y - 11, width: 1, height: 3 });
  const [panel, line] = isChromium ? ["255,255,255", "91,100,112"] : ["25,29,35", "255,255,255"];
  assert.ok(around[panel] > 0 && around[line] > 0, JSON.stringify(around));
});

check("ranks are scrolled to, collapsed, pinned and compared", async (user) => {
  await user.open(ranks);
  const { height } = await user.box("canvas");
  assert.ok(!(await headings(user)).includes("rank 7"));
  const middle = await user.point(0.5, 1);
  await user.wheel(middle, 100);
  await user.until(() => document.querySelector("#scroller").scrollTop > 50);
  assert.equal(
    (await user.box("#labels .heading")).y,
    (await user.box("#labels")).y,
    "the first heading stays in sight",
  );
  await user.click("#labels .pin");
  await user.page.mouse.move(middle.x, middle.y + 250);
  for (let turns = 0; turns < 20 && (await headings(user)).at(-1) !== "rank 7"; turns++)
    await user.wheel({ ...middle, y: middle.y + 250 }, 400);
  const inSight = await headings(user);
  assert.deepEqual(
    [inSight[0], inSight.at(-1), inSight.includes("rank 1"), await user.view()],
    ["rank 0", "rank 7", false, null],
  );
  await user.holding("Control", () => user.wheel(middle, -300));
  assert.notEqual(await user.view(), null);

  await user.click("#collapse-all");
  assert.equal((await headings(user)).length, 8);
  assert.deepEqual(await user.texts("#labels .track"), []);
  await user.click('input[value="ranks"]');
  await user.click('[data-key="Rank"]');
  await user.search("step");
  assert.deepEqual([await user.column("Rank"), new Set(await user.column("Count"))], [[..."01234567"], new Set("3")]);
  await user.click("#rows tr:nth-child(6)");
  assert.equal((await user.selection()).Rank, "5");
  assert.equal((await user.texts("#labels .track")).length, 2, "its rank has opened");
  await user.click("#labels .collapse");
  assert.equal(await user.page.$eval("#labels .collapse", (button) => button.ariaExpanded), "true");
  await user.click("#collapse-all");

  await user.page.setViewport({ width: 1200, height: 1400 });
  await user.until((least) => document.querySelector("canvas").clientHeight > least, height + 400);
});

check("an accessibility checker finds nothing", async (user) => {
  await user.open(ranks);
  await user.click('input[value="tree"]');
  await user.click(await user.row("step"));
  await user.click("#measure-call");
  await user.click("#labels .pin");
  assert.deepEqual(await user.violations(), []);
  await user.click("button.twisty");
  assert.deepEqual(await user.column("Name"), ["all"]);
});

check("a window says that it is one", async (user) => {
  await user.open(await shown(record("faults"), "--from", "20ms", "--to", "100ms"));
  assert.match(await user.text("#notes"), /^This is a window of the trace, from 20 ms to 100 ms\./);
  await user.press("w", "w", "d", "d", "d", "d", "d", "d", "d", "d", "d", "d", "d", "d");
  assert.ok((await user.view())[1] < 101e6);

  await user.open(await shown(record("faults"), "--last", "50ms"));
  assert.match(await user.text("#notes"), /^This is a window of the trace, from [\d.]+ m?s to its end\./);

  await user.open(await shown(record("small"), "--from", "1000s", "--domain", "default"));
  assert.equal(await user.text("#more"), "No ranges.");
  await user.search("nothing");
  await user.press("Enter");
  assert.equal(await user.text("#matches"), "0 matches");
});

check("a hang runs on to the present", async (user) => {
  const job = await startJob("hung");
  await sleep(1000);
  await user.open(await shown("hung"));
  assert.match(await user.text("#facts"), isServed ? /live$/ : /still running when exported$/);
  const end = await user.point(0.9, 0);
  await user.page.mouse.click(end.x, end.y);
  await user.settle();
  const { name, Duration } = await user.selection();
  assert.ok(name === "all-reduce" && ns(Duration) >= 1e9 && Duration.endsWith("not closed"), Duration);
  await job.end();
});

check(
  "the server follows a live trace, and the page says when it is gone",
  async (user) => {
    const job = await startJob("live");
    const { url, child } = await served("live");
    await user.open(url);
    await user.search("work");
    assert.equal(await user.text("#matches"), "10 matches");
    for (const steps of [2, 3]) {
      await job.step();
      await user.until((count) => document.querySelector("#matches").textContent === `${count} matches`, 10 * steps);
      await user.until(
        (count) => document.querySelector('td[data-title="Count"]').textContent === `${count}`,
        10 * steps,
      );
      assert.match(await user.text("#facts"), new RegExp(`^${11 * steps} ranges`));
    }
    await job.end();
    await user.until(
      () =>
        document.querySelector("#notes").textContent === "" &&
        !document.querySelector("#facts").textContent.endsWith("live"),
    );
    child.kill();
    await once(child, "exit");
    await user.until(() => document.querySelector("#problem").textContent.includes("does not answer"));
    user.mishaps.length = 0;
    await user.page.goto("about:blank");
  },
  { skip: !isServed },
);

check("names stay text", async (user) => {
  await user.open(await shown(record("hostile"), "--group", "none"));
  const names = [
    "</script><script>alert(3)</script>",
    "<!--<script>",
    "\"'`${alert(4)}\\",
    "=1+1",
    "\\u{1b}[31mred",
    "bad \ufffd utf-8",
    "\\u{202e}reversed",
    "{tile}",
    "(unnamed)",
  ];
  assert.deepEqual((await user.column("Name")).sort(), names.toSorted());
  await user.click(await user.row(names[0]));
  await user.view();
  await user.open(await user.page.evaluate(() => location.href));
  const { name, Category, Domain, Thread } = await user.selection();
  assert.deepEqual([name, Category, Domain], [names[0], "<i>category", "<img src=x onerror=alert(1)>"]);
  assert.match(Thread, /^<\/script><script>alert\(2\)/);
  assert.deepEqual([(await user.texts("img, i, b")).length, (await user.texts("script")).length], [0, 4]);
});
