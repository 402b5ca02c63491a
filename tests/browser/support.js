// Builds pages with `cargo cpc`, and opens them in Chromium on a display that the test drives.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/**
 * @import { TestContext } from "node:test"
 * @import { BrowserContextOptions, Page } from "playwright-core"
 */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const OUT = mkdtempSync(join(tmpdir(), "rustrad pages "));
export const PHONE = { viewport: { width: 390, height: 750 }, hasTouch: true, isMobile: true };
export const PHONE_ON_ITS_SIDE = { ...PHONE, viewport: { width: 750, height: 340 } };

// The emulator is kept with the project's other builds.
process.env.RUSTRAD_CACHE_DIR ??= join(ROOT, "target/page");
// Packages outside the project share its build of `core`.
process.env.RUSTRAD_TARGET_DIR ??= join(ROOT, "target/cpc");
const COMMAND = process.env.CARGO_CPC ?? join(ROOT, "target/debug/cargo-cpc");
const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
assert(executablePath, "these tests need `chromium` on the PATH, or its path in CHROMIUM");
/** Only a hang may take this many milliseconds, however busy the machine is. */
const PATIENCE = 300_000;
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"], timeout: PATIENCE });
after(async () => {
  await browser.close();
  rmSync(OUT, { recursive: true });
});

/** @param {string[]} args */
export function cargoCpc(...args) {
  const { status, stdout, stderr, error } = spawnSync(COMMAND, [...args, "--json"], { cwd: ROOT, encoding: "utf8" });
  assert.equal(status, 0, error ?? stdout + stderr);
  // Only here is the emulator compiled for WebAssembly.
  assert.doesNotMatch(stderr, /`rustrad-\w+` \(lib\) generated \d+ warning/);
  return JSON.parse(stdout);
}

/**
 * A function that gives the path of a package's page, which is built when it is first needed.
 * @param {string} args
 * @param {string} medium the format of the file that is made beside it
 * @returns {() => string}
 */
export function built(args, medium = "dsk") {
  /** @type {string[] | undefined} */
  let files;
  return () => {
    files ??= cargoCpc("build", "--format", `${medium},html`, "--out-dir", join(OUT, args), ...args.split(" ")).files;
    return files?.find((file) => file.endsWith(".html")) ?? "";
  };
}

export const probe = built("-p page-probe");

/** Takes the place of the display's clock, and takes away the sound card's, which the game would follow. */
function driveDisplay() {
  Reflect.deleteProperty(window, "AudioContext");
  /** @type {FrameRequestCallback[]} */
  let waiting = [];
  window.nextRealFrame = requestAnimationFrame.bind(window);
  // Playwright's own waits run in another world, and keep the real one.
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.now = 0;
  window.refresh = (times, hertz) => {
    for (let time = 0; time < times; time++) {
      window.now += 1000 / hertz;
      const due = waiting;
      waiting = [];
      for (const callback of due) callback(window.now);
    }
  };
}

/** Lets a test read the canvas, or a picture, at the size of the monitor's own pixels. */
function addPixelReader() {
  window.readPixels = (source = document.getElementsByTagName("canvas")[0]) => {
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(768, 272).getContext("2d"));
    context.imageSmoothingEnabled = false;
    context.drawImage(source, 0, 0, 768, 272);
    return new Uint32Array(context.getImageData(0, 0, 768, 272).data.buffer);
  };
}

/**
 * Opens a file or URL. The test fails if the console gets a line, or anything else is asked for.
 * @param {TestContext} test
 * @param {string} place
 * @param {BrowserContextOptions & { prepare?: () => void, isLive?: boolean, alsoAsks?: string[] }} options
 */
export async function open(test, place, { prepare, isLive, alsoAsks = [], ...options } = {}) {
  const url = place.startsWith("http") ? place : pathToFileURL(place).href;
  const context = await browser.newContext({ viewport: { width: 640, height: 400 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const noise = [];
  context.on("console", (message) => noise.push(message.text()));
  context.on("weberror", (error) => noise.push(String(error.error())));
  context.on("request", (request) => {
    if (![url, ...alsoAsks].includes(request.url()) && !request.url().startsWith("blob:")) noise.push(request.url());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(noise, []);
  });
  if (!isLive) await context.addInitScript(driveDisplay);
  await context.addInitScript(addPixelReader);
  if (prepare) await context.addInitScript(prepare);
  const page = await context.newPage();
  await page.goto(url);
  await reach(page.frames().at(-1) ?? page, "ready");
  return page;
}

/**
 * Serves bodies by their paths on the loopback, until the test ends.
 * @param {TestContext} test
 * @param {Record<string, string | Buffer>} site
 */
export async function serve(test, site) {
  const server = createServer((request, response) => {
    response.writeHead(200, { "content-type": "text/html", "cache-control": "no-store" }).end(site[request.url ?? ""]);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(0)));
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${/** @type {{ port: number }} */ (server.address()).port}`;
}

/** @type {(page: Pick<Page, "waitForSelector">, state: string) => Promise<unknown>} */
export const reach = (page, state) => page.waitForSelector(`body[data-state=${state}]`, { state: "attached" });

/** @type {(page: Page) => Promise<unknown>} */
export const reload = (page) => page.reload().then(() => reach(page, "ready"));

/** @type {(page: Page) => Promise<number[]>} */
export const marks = (page) => page.evaluate(() => cpc.marks());

/**
 * Lets about this many of the CPC's frames pass, on a slow display, since drawing takes the most time.
 * @type {(page: Pick<Page, "evaluate">, frames: number) => Promise<void>}
 */
export const run = (page, frames) => page.evaluate((frames) => refresh(Math.ceil(frames / 5), 10.02), frames);

/**
 * Runs until the program next makes this mark, and a little more.
 * @param {Page} page
 * @param {number} mark
 */
export async function runTo(page, mark) {
  const hasCome = await page.evaluate((mark) => {
    const earlier = window.marksSeen ?? 0;
    for (let time = 0; time < 600 && !cpc.marks().includes(mark, earlier); time++) refresh(1, 10.02);
    const at = cpc.marks().indexOf(mark, earlier);
    window.marksSeen = at + 1;
    refresh(2, 10.02);
    return at >= 0;
  }, mark);
  assert(hasCome, `mark ${mark} never came, only ${await marks(page)}`);
}

/** @type {(page: Page, ...codes: string[]) => Promise<void>} */
export async function tap(page, ...codes) {
  for (const code of codes) {
    await page.keyboard.press(code);
    await run(page, 10);
  }
}

/**
 * A function that leaves exactly these fingers on the screen, each on an element or off its centre
 * by shares of its size. A finger is known by its place in the list.
 * @param {Page} page
 */
export async function fingers(page) {
  const session = await page.context().newCDPSession(page);
  /** @type {{ id: number, x: number, y: number }[]} */
  let down = [];
  /** @param {[selector: string, right?: number, down?: number][]} places */
  return async (...places) => {
    const before = down;
    down = [];
    for (const [id, [selector, right = 0, below = 0]] of places.entries()) {
      const box = await page.locator(selector).boundingBox();
      assert(box, `${selector} is not shown`);
      down.push({ id, x: box.x + box.width * (0.5 + right), y: box.y + box.height * (0.5 + below) });
    }
    const lifted = before.slice(down.length);
    const type = lifted.length > 0 ? "touchEnd" : down.length > before.length ? "touchStart" : "touchMove";
    await session.send("Input.dispatchTouchEvent", { type, touchPoints: lifted.length > 0 ? lifted : down });
    // A move is passed on with the display's next frame.
    await page.evaluate(() => new Promise((shown) => nextRealFrame(shown)));
  };
}

/**
 * Checks that the page's link gives the file beside it with this extension.
 * @type {(page: Page, html: string, medium: string) => Promise<void>}
 */
export async function assertDownloads(page, html, medium) {
  const file = html.replace(/html$/, medium);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  assert.equal(download.suggestedFilename(), basename(file));
  assert(readFileSync(await download.path()).equals(readFileSync(file)));
}

/**
 * Checks the page's canvas against what the harness shows after a headless run of the page's disc.
 * @param {Page} page
 * @param {string} html
 * @param {string} script
 * @param {number} frames
 */
export async function assertReplays(page, html, script, frames) {
  const [keys, png] = [join(OUT, "keys.txt"), join(OUT, "wanted.png")];
  writeFileSync(keys, script);
  const args = ["--headless", "--lenient", "--input", keys, "--frames", `${frames}`, "--screenshot", png];
  const wanted = cargoCpc("run", html.replace(/html$/, "dsk"), ...args);
  await page.evaluate(({ script, frames }) => cpc.replay(script, frames), { script, frames });
  const ids = wanted.marks.map((/** @type {{ id: number }} */ mark) => mark.id);
  assert.deepEqual(await marks(page), ids);
  const { differing, colours } = await page.evaluate(
    async (base64) => {
      const picture = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
      await picture.decode();
      const [wanted, shown] = [readPixels(picture), readPixels()];
      return { differing: wanted.filter((pixel, at) => pixel !== shown[at]).length, colours: new Set(shown).size };
    },
    readFileSync(png, "base64"),
  );
  assert.equal(differing, 0);
  assert(colours > 3, "the picture is all but blank");
}
