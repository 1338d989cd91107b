// Records scenes, shows them in a browser, and uses the page as a person would. mod.rs sets the variables.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

const require = createRequire(import.meta.url);
const { TEST_COMMAND, TEST_SCENES, TEST_BROWSER, TEST_SOURCE } = process.env;
export const isChromium = TEST_BROWSER === "chromium";
export const isServed = TEST_SOURCE === "server";
const PATIENCE_MS = 120_000;

const browser = await require("puppeteer-core").launch({
  browser: isChromium ? "chrome" : "firefox",
  executablePath: execFileSync("which", [TEST_BROWSER], { encoding: "utf8" }).trim(),
  args: isChromium ? ["--no-sandbox", "--disable-gpu", "--disable-smooth-scrolling"] : [],
  extraPrefsFirefox: {
    "ui.systemUsesDarkTheme": 1,
    "layout.css.prefers-color-scheme.content-override": 0,
    "general.smoothScroll": false,
  },
  timeout: PATIENCE_MS,
  protocolTimeout: PATIENCE_MS,
});
const children = [];
after(async () => {
  for (const child of children) child.kill();
  await browser.close();
});

export function nvtxide(...args) {
  return execFileSync(TEST_COMMAND, args, { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
}

/** Returns the trace's folder. */
export function record(scene, { count = 0, ranks = 0 } = {}) {
  const folder = `${scene}-${count}-${ranks}`;
  const line = ranks
    ? `for rank in $(seq 0 ${ranks - 1}); do RANK=$rank "$0" ${scene} & done; wait`
    : `"$0" ${scene} ${count}`;
  if (!existsSync(folder)) nvtxide("record", "-o", folder, "--", "sh", "-c", line, TEST_SCENES);
  return folder;
}

/** Starts a program, and returns it with a function that waits for its next line. */
function start(program, args, env) {
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ["pipe", "pipe", "inherit"] });
  children.push(child);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return { child, nextLine: async () => (await lines.next()).value };
}

/** A job that hangs until it is told to make a step. */
export async function startJob(folder) {
  const { child, nextLine } = start(TEST_SCENES, ["live"], { NVTXIDE_OUTPUT: resolve(folder) });
  await nextLine();
  return {
    step: () => child.stdin.write("\n") && nextLine(),
    end: () => child.stdin.end() && once(child, "exit"),
  };
}

export function exported(folder, ...flags) {
  const page = `${[folder, ...flags].join("")}.html`;
  if (!existsSync(page)) nvtxide("export", folder, "-o", page, ...flags);
  assert.ok(statSync(page).size < 20_000_000);
  return pathToFileURL(page).href;
}

export async function served(folder, ...flags) {
  const { child, nextLine } = start(TEST_COMMAND, ["view", folder, "--no-open", "--port", "0", ...flags]);
  return { url: (await nextLine()).replace("Open ", ""), child };
}

/** From whichever source is under test. */
export async function shown(folder, ...flags) {
  return isServed ? (await served(folder, ...flags)).url : exported(folder, ...flags);
}

/** A time as the page writes it, in nanoseconds. */
export function ns(text) {
  const [, value, unit] = text.match(/([\d.]+) (s|ms|µs|ns)/);
  return Math.round(value * { s: 1e9, ms: 1e6, µs: 1e3, ns: 1 }[unit]);
}

const page = await browser.newPage();
page.setDefaultTimeout(PATIENCE_MS);
const mishaps = [];
page.on("pageerror", (error) => mishaps.push(error.stack));
page.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
page.on("dialog", (dialog) => mishaps.push(`dialog ${dialog.message()}`) && dialog.dismiss());
page.on(
  "request",
  (request) => /^(data:|file:|about:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || mishaps.push(request.url()),
);

/** A test that also fails on any error in the page, and on any request that leaves this machine. */
export function check(name, body, options = {}) {
  test(name, options, async () => {
    mishaps.length = 0;
    await body(user);
    assert.deepEqual(mishaps, []);
  });
}

const user = {
  page,
  mishaps,

  async open(url, viewport = {}) {
    await page.goto("about:blank");
    await page.setViewport({ width: 1200, height: 800, ...viewport });
    await page.goto(url);
    await this.settle();
  },

  /** Waits until nothing is loading and the last frame has been drawn. */
  settle() {
    return page.evaluate(async () => {
      for (let calm = 0; calm < 2;) {
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        calm = document.querySelector("main").ariaBusy === "true" ? 0 : calm + 1;
      }
    });
  },

  async until(condition, ...args) {
    await page.waitForFunction(condition, { polling: 50 }, ...args);
    await this.settle();
  },

  text: (selector) => page.$eval(selector, (element) => element.innerText),
  texts: (selector) => page.$$eval(selector, (elements) => elements.map((element) => element.innerText.trim())),
  box: (selector) => page.$eval(selector, (element) => element.getBoundingClientRect().toJSON()),
  isShown: (selector) => page.$eval(selector, (element) => element.checkVisibility()),

  column(title) {
    return page.$$eval(`td[data-title="${title}"]`, (cells) => cells.map((cell) => cell.textContent));
  },

  async row(name) {
    const at = (await this.column("Name")).indexOf(name);
    assert.ok(at >= 0, `there is no row ${name}`);
    return `#rows tr:nth-child(${at + 1})`;
  },

  async click(selector) {
    await page.click(selector);
    await this.settle();
  },

  async press(...keys) {
    for (const key of keys) await page.keyboard.press(key);
    await this.settle();
  },

  async holding(key, action) {
    await page.keyboard.down(key);
    await action();
    await page.keyboard.up(key);
  },

  async search(text) {
    await page.$eval("#search", (input) => (input.focus(), input.select()));
    await (text ? page.keyboard.type(text) : page.keyboard.press("Backspace"));
    await this.settle();
  },

  async drag(from, to) {
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    await page.mouse.move(to.x, to.y, { steps: 3 });
    await page.mouse.up();
    await this.settle();
  },

  async wheel(at, deltaY) {
    await page.mouse.move(at.x, at.y);
    await page.mouse.wheel({ deltaY });
    await this.settle();
  },

  /** What the panel says of the selection. */
  selection() {
    return page.$eval("#selection", (panel) => {
      const fields = [...panel.querySelectorAll("dt")].map((term) => [term.textContent, term.nextSibling.textContent]);
      return { name: panel.querySelector("h2").textContent, ...Object.fromEntries(fields) };
    });
  },

  /** The times at the timeline's edges, from the address. It is null if everything is in view. */
  async view() {
    // The address follows a little later.
    await new Promise((done) => setTimeout(done, 200));
    await this.settle();
    const view = await page.evaluate(() => new URLSearchParams(location.hash.slice(1)).get("view"));
    return view?.split("_").map(Number) ?? null;
  },

  /** The point at a share of the time axis, in a row of a track in sight. */
  async point(share, row, track = 0) {
    const canvas = await this.box("canvas");
    const label = await page.$$eval(
      "#labels :is(.track, .counter)",
      (all, at) => all[at].getBoundingClientRect().toJSON(),
      track,
    );
    return {
      x: Math.round(label.right + share * (canvas.right - label.right)),
      y: Math.round(label.top + 14 + 20 * row),
    };
  },

  /** How many pixels of a part of the timeline have each colour. */
  async colors(part) {
    const canvas = await this.box("canvas");
    const { x, y, width, height } = part ?? canvas;
    const area = [x - canvas.x, y - canvas.y, width, height].map(Math.round);
    return page.$eval(
      "canvas",
      (canvas, area) => {
        const { data } = canvas.getContext("2d").getImageData(...area);
        const counts = new Map();
        for (const pixel of new Uint32Array(data.buffer)) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
        return Object.fromEntries(
          [...counts].map(([pixel, count]) => [[0, 8, 16].map((shift) => (pixel >> shift) & 255), count]),
        );
      },
      area,
    );
  },

  /** The labels that the next frame writes on the timeline, with their opacity. */
  async labels() {
    await page.$eval("canvas", (canvas) => {
      const context = canvas.getContext("2d");
      window.labels = {};
      context.fillText = function (text, ...place) {
        window.labels[text] = { alpha: this.globalAlpha, ink: this.fillStyle };
        CanvasRenderingContext2D.prototype.fillText.call(this, text, ...place);
      };
      document.querySelector("#scroller").dispatchEvent(new Event("scroll"));
    });
    await this.settle();
    return page.evaluate(() => window.labels);
  },

  async violations() {
    await page.evaluate(readFileSync(require.resolve("axe-core/axe.min.js"), "utf8"));
    const run = async () => (await window.axe.run({ rules: { "target-size": { enabled: true } } })).violations;
    return (await page.evaluate(run)).flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
  },
};
