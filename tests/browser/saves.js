// What the probe writes to its disc.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { built, cargoCpc, marks, OUT, open, probe, ROOT, reach, reload, run, runTo, serve, tap } from "./support.js";

/** @import { Page } from "playwright-core" */

/** What each version adds to the count in its marks. */
const [FIRST, SEQUEL] = [100, 110];
const sequel = built("-p page-probe -F sequel");

/** @type {(page: Page, loaded: number) => Promise<void>} */
async function countUpFrom(page, loaded) {
  await page.click("#play");
  await runTo(page, loaded);
  await tap(page, "KeyZ");
  await runTo(page, loaded + 1);
}

test("saves survive a new version of the page, at another path", async (t) => {
  const site = await serve(t, { "/1/": readFileSync(probe()), "/2/": readFileSync(sequel()) });
  const page = await open(t, `${site}/1/`, { alsoAsks: [`${site}/2/`] });
  await countUpFrom(page, FIRST);
  await page.goto(`${site}/2/`);
  await countUpFrom(page, SEQUEL + 1);
  await reload(page);
  await countUpFrom(page, SEQUEL + 2);
  assert(await page.isHidden("#notice"));
  assert.deepEqual(await page.evaluate(() => Object.keys(localStorage)), ["rustrad-saves:</script><!--probe"]);
});

/**
 * The probe as someone's package with no settings.
 * @param {string} author
 */
function gameBy(author) {
  const folder = join(OUT, author);
  cpSync(join(ROOT, "tests/browser/probe/src"), join(folder, "src"), { recursive: true });
  cpSync(join(ROOT, "Cargo.lock"), join(folder, "Cargo.lock"));
  const needs = `[features]\nsequel = []\n[dependencies]\nrustrad.path = ${JSON.stringify(ROOT)}`;
  writeFileSync(join(folder, "Cargo.toml"), `[package]\nname = "game"\nedition = "2024"\n${needs}\n`);
  return folder;
}

/** @type {(folder: string, ...args: string[]) => Buffer} */
function pageOf(folder, ...args) {
  cargoCpc("build", "--manifest-path", folder, "--format", "html", "--out-dir", OUT, ...args);
  return readFileSync(join(OUT, "game.html"));
}

test("with no settings, games of one name keep their own saves, through a version that is built elsewhere", async (t) => {
  const [ours, theirs, moved] = [gameBy("ours"), gameBy("theirs"), join(OUT, "moved")];
  const pages = { "/1/": pageOf(ours), "/2/": pageOf(theirs) };
  cpSync(ours, moved, { recursive: true });
  const site = await serve(t, { ...pages, "/3/": pageOf(moved, "-F", "sequel") });
  const page = await open(t, `${site}/1/`, { alsoAsks: [`${site}/2/`, `${site}/3/`] });
  await countUpFrom(page, FIRST);
  await page.goto(`${site}/2/`);
  await countUpFrom(page, FIRST);
  await reload(page);
  await countUpFrom(page, FIRST + 1);
  await page.goto(`${site}/3/`);
  await countUpFrom(page, SEQUEL + 1);
});

test("a tab that is left behind does not undo another's save", async (t) => {
  const first = await open(t, probe());
  await countUpFrom(first, FIRST);
  const second = await first.context().newPage();
  await second.goto(first.url());
  await reach(second, "ready");
  await countUpFrom(second, FIRST + 1);
  await tap(first, "F2", "F2");
  await reload(first);
  await countUpFrom(first, FIRST + 2);
});

test("a page that is closed at any frame of a save has the old file or the new", async (t) => {
  const page = await open(t, probe());
  await countUpFrom(page, FIRST);
  await page.keyboard.press("KeyZ");
  await run(page, 5);
  const { key, stages } = await page.evaluate((saved) => {
    const [key] = Object.keys(localStorage);
    const stages = new Set([localStorage[key]]);
    for (let frame = 0; frame < 1000 && !cpc.marks().includes(saved); frame++) {
      refresh(2, 50.08);
      dispatchEvent(new Event("pagehide"));
      stages.add(localStorage[key]);
      document.getElementById("play")?.click();
    }
    return { key, stages: [...stages] };
  }, FIRST + 2);
  const loaded = [];
  for (const stage of stages) {
    await reload(page);
    await page.evaluate(([key, stage]) => localStorage.setItem(key, stage), [key, stage]);
    await page.click("#play");
    await run(page, 150);
    loaded.push(...(await marks(page)));
  }
  assert(stages.length > 2, "no stage lay within the save");
  assert.deepEqual(loaded, [...stages.slice(1).map(() => FIRST + 1), FIRST + 2]);
});

test("damaged saves are put aside, and the game saves anew", async (t) => {
  const page = await open(t, probe());
  await countUpFrom(page, FIRST);
  const [key, damaged] = await page.evaluate(() => {
    const [[key, saves]] = Object.entries(localStorage);
    localStorage.setItem(key, saves.slice(0, 400));
    return [key, saves.slice(0, 400)];
  });
  await reload(page);
  await countUpFrom(page, FIRST);
  assert.match(await page.innerText("#notice"), /without its saves: the saves are damaged/);
  assert.equal(await page.evaluate((key) => localStorage.getItem(`${key}:unusable`), key), damaged);
  await reload(page);
  await countUpFrom(page, FIRST + 1);
});

test("when the storage fills up, the page says so and keeps the saves while it is open", async (t) => {
  const page = await open(t, probe());
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await countUpFrom(page, FIRST);
  assert.match(await page.innerText("#notice"), /cannot save/);
  await tap(page, "KeyC");
  assert.match(await page.innerText("#report"), /has ended\s+Its exit code is 3/i);
  await page.evaluate(() => Object.assign(window, { marksSeen: 0 }));
  await countUpFrom(page, FIRST + 1);
});
