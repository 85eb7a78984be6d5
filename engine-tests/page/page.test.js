// Drives a review's page in headless Chromium. FARSIGHT and CHROMIUM name the two programs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const MARKUP = "</script><img src=x onerror=alert(1)>";
const GAMES = `[White "${MARKUP}"]
[Black "North"]

1. e4 { <b>bold</b> } e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0

[White "North"]
[Black "South"]

1. f3 e5 2. g4 Qh4# 0-1
`;

const folder = mkdtempSync(join(tmpdir(), "farsight-"));
const address = pathToFileURL(join(folder, "review.html")).href;
let browser;

before(async () => {
  const command = ["review", "-", "--out", "review.html", "--player", "North", "--nodes", "4000"];
  execFileSync(process.env.FARSIGHT, command, { cwd: folder, input: GAMES });
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Runs `use` on the page, which must raise no error and ask for nothing but itself. */
async function withPage(width, use) {
  const [page, faults] = [await browser.newPage({ viewport: { width, height: 800 } }), []];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() !== address && faults.push(request.url()));
  await page.goto(address);
  await use(page, { status: () => page.innerText(".status"), board: () => page.getAttribute(".stage .board", "aria-label") });
  assert.deepEqual(faults, []);
}

test("keys and clicks step through a game, and the file's words stay text", () =>
  withPage(1200, async (page, { status, board }) => {
    assert.ok((await page.innerText("main")).includes(MARKUP));
    await page.keyboard.press("ArrowRight");
    assert.match(await board(), /white pawn e4/);
    assert.match(await status(), /<b>bold<\/b>/);
    await page.keyboard.press("End");
    await page.getByRole("button", { name: "Back", exact: true }).click();
    assert.match(await status(), /3\.\.\.Nf6\?\?[^]*allows mate in 1/);
    await page.selectOption("select", { index: 1 });
    await page.getByRole("button", { name: "2.g4" }).click();
    assert.match(await board(), /white pawn g4/);
  }));

test("a mistake is tried again on the board and by typing, on a phone", () =>
  withPage(360, async (page, { status, board }) => {
    await page.getByRole("button", { name: "Try again" }).first().click();
    for (const square of ["a7", "a6"]) await page.click(`.stage [data-square=${square}]`);
    assert.match(await status(), /a6 is a blunder.*The answer is Qxf7#/);
    await page.fill(".answer input", "g6");
    await page.keyboard.press("Enter");
    assert.match(await status(), /g6 is (the best|a good) move/);
    await page.getByRole("button", { name: "What follows" }).first().click();
    await page.keyboard.press("ArrowRight");
    assert.match(await board(), /white queen f7/);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  }));
