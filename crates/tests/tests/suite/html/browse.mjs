// Uses a report as a person would, and fails on what is wrong with it.
// usage: node browse.mjs PAGE CHECKS
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const { chromium } = createRequire(import.meta.url)("playwright-core");
const browser = await chromium.launch({ executablePath: execSync("command -v chromium").toString().trim() });
const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
page.setDefaultTimeout(300_000);

const url = pathToFileURL(process.argv[2]).href;
const mishaps = [];
page.on("pageerror", (error) => mishaps.push(error.stack));
page.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
page.on("dialog", (dialog) => mishaps.push(`dialog ${dialog.message()}`) && dialog.dismiss());
page.on("request", (request) => request.url() === url || request.url().startsWith("data:") || mishaps.push(`request ${request.url()}`));

const text = (selector) => page.locator(selector).innerText();
const column = (number) => page.locator(`#rows td:nth-child(${number})`).allInnerTexts();
const painted = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

/** The middle of the time axis, where a search puts its match. */
const MIDDLE = 675;

/** Moves the pointer down the timeline until the details start with `name`. */
async function hover(name, x = MIDDLE) {
  const canvas = await page.locator("canvas").boundingBox();
  for (let y = 56; y < canvas.height; y += 10) {
    await page.mouse.move(canvas.x + x, canvas.y + y);
    const details = await page.evaluate(() => document.querySelector("#details:not([hidden])")?.innerText);
    if (details?.startsWith(name)) return { details: details.replaceAll("\n", " "), y };
  }
  assert.fail(`${name} is not drawn at ${x}`);
}

async function goTo(name) {
  await page.fill("#search", name);
  await page.press("#search", "Enter");
  return hover(name);
}

/** How many pixels of the timeline have exactly this colour. */
async function area(...color) {
  await painted();
  return page.locator("canvas").evaluate((canvas, color) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((_, at) => at % 4 === 0 && color.every((part, offset) => data[at + offset] === part)).length;
  }, color);
}

const checks = {
  async small() {
    assert.match(await text("#facts"), /^7 ranges · 1 mark · 1 process/);
    assert.match(await text("#notes"), /^Ranges never closed.*: 1\.$/);
    assert.equal((await column(1))[0], "all");
    await page.getByRole("button", { name: "Count" }).click();
    assert.deepEqual(await column(3), ["3", "1", "1", "1"]);
    await page.getByRole("button", { name: "Name" }).click();
    assert.deepEqual(await column(1), ["all", "download", "step", "upload"]);
    await page.getByRole("button", { name: "Name" }).click();
    assert.deepEqual(await column(2), ["io", "", "io", ""]);

    const [blue, greenWithAlphaZero] = [[0x20, 0x40, 0xc0], [0, 0xa0, 0x50]];
    assert.ok((await area(...blue)) > 1000 && (await area(...greenWithAlphaZero)) > 100);
    await page.fill("#search", "COMPUTE");
    assert.equal(await text("#matches"), "3 matches");
    assert.equal(await area(...blue), 0);

    assert.match((await goTo("step")).details, /Duration [\d.]+ m?s .*Payload 0 Category compute Thread trainer/);
    assert.deepEqual(await column(1), ["step"]);
    await page.click("#next");
    const { details, y } = await hover("step");
    assert.match(details, /Payload 1/);

    await page.mouse.wheel(0, -900);
    await page.mouse.move(0, 0);
    await painted();
    for (const x of [200, 1140]) assert.match((await hover("step", x)).details, /Payload 1/);
    await page.click("#fit");
    await page.click("#previous");
    assert.match((await hover("step")).details, /Payload 0/);

    const canvas = await page.locator("canvas").boundingBox();
    await page.mouse.move(canvas.x + MIDDLE, canvas.y + y);
    await page.mouse.dblclick(canvas.x + MIDDLE, canvas.y + y);
    await page.mouse.down();
    await page.mouse.move(canvas.x + MIDDLE - 450, canvas.y + y);
    await page.mouse.up();
    assert.match((await hover("step", 200)).details, /Payload 0/);
    for (let times = 0; times < 3; times++) await page.keyboard.press("a");
    assert.match((await hover("step", 900)).details, /Payload 0/);

    await page.keyboard.press("0");
    assert.match((await hover("queue")).details, /Value 17/);
    const found = [];
    for (const name of ["left open", "upload", "download"]) found.push(await goTo(name));
    assert.match(found[0].details, /never closed.*Domain io/);
    assert.notEqual(found[1].y, found[2].y);
  },

  async empty() {
    assert.equal(await text("#more"), "No ranges.");
    await page.fill("#search", "nothing");
    await page.press("#search", "Enter");
    assert.equal(await text("#matches"), "0 matches");
  },

  async hostile() {
    const names = [
      "</script><script>alert(3)</script>",
      "<!--<script>",
      "\"'`${alert(4)}\\",
      "=1+1",
      "\\u{1b}[31mred",
      "bad \ufffd utf-8",
      "\\u{202e}reversed",
      "/*DATA*/",
      "(unnamed)",
    ];
    assert.deepEqual((await column(1)).sort(), [...names].sort());
    await page.fill("#search", "utf-8");
    await page.press("#search", "Enter");
    const { details } = await hover("bad");
    assert.match(details, /<i>category Domain <img src=x onerror=alert\(1\)> Thread <\/script><script>alert\(2\)/);
    assert.equal(await page.locator("img, i, b").count(), 0);
    assert.equal(await page.locator("script").count(), 3);
  },

  async flood() {
    assert.match(await text("#notes"), /shorter than .* are merged/);
    assert.deepEqual((await column(3)).sort(), ["1", "1,000,000", "9,000,000"]);
    await page.getByRole("cell", { name: "stall" }).click();
    assert.match((await hover("stall")).details, /Payload 654321/);

    // Smoothness, without a clock: a frame draws no more boxes than its two rows have pixels.
    await page.fill("#search", "");
    await painted();
    await page.evaluate(() => {
      const { fillRect } = CanvasRenderingContext2D.prototype;
      window.boxes = 0;
      CanvasRenderingContext2D.prototype.fillRect = function (...area) {
        window.boxes++;
        fillRect.apply(this, area);
      };
      document.querySelector("#fit").click();
    });
    await painted();
    const boxes = await page.evaluate(() => window.boxes);
    const canvasWidth = await page.locator("canvas").evaluate((canvas) => canvas.width);
    assert.ok((await area(0x20, 0x40, 0xc0)) > (canvasWidth - 190) * 19 * 0.6, "dense ranges leave gaps");
    assert.ok(boxes > 10 && boxes < 2500, `${boxes} boxes`);
  },

  async names() {
    assert.match(await text("#notes"), /are merged[^]*the summary leaves out: 38000/);
    assert.equal(await text("#more"), "Sort or search to see 1,700 more names.");
  },

  async threads() {
    assert.match(await text("#notes"), /never closed.*: 21000\.[^]*not drawn: 1000\.[^]*Some threads are not drawn/);
    await page.fill("#search", "199<");
    await page.press("#search", "Enter");
    assert.ok(await page.locator("#scroller").evaluate((scroller) => scroller.scrollTop > 3000));
  },
};

try {
  await page.goto(url);
  await painted();
  await checks[process.argv[3]]();
  await painted();
} finally {
  await browser.close();
  for (const mishap of mishaps) console.error(mishap);
}
assert.deepEqual(mishaps, []);
