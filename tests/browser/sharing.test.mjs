// Links, drafts, files and frames.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();
const SPRING = "# <img src=x onerror=alert(1)>\nk = 2 in 0..5\nx' = y; y' = -k x\nx(0) = 1; y(0) = 0";
const editor = (page) => page.locator('textarea[name="text"]');
const notice = (page, words) => page.locator(".share-notice", { hasText: words }).waitFor();
const stored = (page) => page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));
const inSite = (address) => address.slice(address.split("#")[0].lastIndexOf("/") + 1);

async function seen(page) {
  const lab = await openLab(page, "playground");
  return [await editor(page).inputValue(), await lab.text(".bench"), await lab.picture()];
}

test("a copied link gives the same state in a fresh profile", () =>
  visit("playground.html", { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    const lab = await openLab(page, "playground");
    await lab.press("New");
    assert.equal(await lab.state(), "ready");
    assert.match(await lab.text(".bench-prompt"), /Type an equation/);
    await lab.enter("text", SPRING);
    await lab.slide("set:k", 3);
    await lab.enter("method:0", "heun");
    await lab.press("Values");
    await lab.root.getByRole("button", { name: "Zoom in" }).first().click();
    await lab.press("Copy link");
    await page.getByText("Copied.").waitFor();
    const address = await page.evaluate(() => navigator.clipboard.readText());
    const before = await seen(page);
    await visit(inSite(address), {}, async (fresh) => assert.deepEqual(await seen(fresh), before));
  }));

test("a draft with a mistake survives a reload, bad links and a gallery model", () =>
  visit("playground.html", {}, async (page) => {
    const lab = await openLab(page, "playground");
    await lab.enter("text", "y' = sinn(");
    await page.reload();
    await lab.settled();
    for (const [state, words] of [["1.400.c2xv", "cut off"], ["9.x", "newer"], ["1.4.AAAA.00000000", "damaged"]]) {
      await page.evaluate((hash) => (location.hash = hash), `state=${state}`);
      await notice(page, words);
      assert.equal(await editor(page).inputValue(), "y' = sinn(");
    }
    await page.getByRole("link", { name: "Gallery", exact: true }).click();
    await page.getByRole("link", { name: /epidemic \(SIR\)/ }).click();
    await lab.settled();
    assert.match(await editor(page).inputValue(), /S' = -beta S I/);
    await lab.press("Go back to it");
    await page.reload();
    await lab.settled();
    assert.equal(await editor(page).inputValue(), "y' = sinn(");
  }));

test("a saved model is exported, and imported where storage is blocked", () =>
  visit("playground.html", {}, async (page) => {
    const lab = await openLab(page, "playground");
    await lab.enter("text", SPRING);
    await lab.press("My models");
    await page.getByLabel("Name", { exact: true }).fill("My spring");
    await page.keyboard.press("Enter");
    const [download] = await Promise.all([page.waitForEvent("download"), lab.press("Export My spring")]);
    const block = () => Object.defineProperty(window, "localStorage", { get: () => JSON.parse("blocked") });
    await visit("playground.html", { prepare: (other) => other.addInitScript(block) }, async (other) => {
      await (await openLab(other, "playground")).press("My models");
      await other.locator("[data-import]").setInputFiles(await download.path());
      await notice(other, "does not let the page save");
      assert.equal(await editor(other).inputValue(), SPRING);
    });
  }));

test("a lesson's lab opens in the playground, and alone in a frame that stores nothing", () =>
  visit("euler.html", {}, async (page) => {
    const lab = await openLab(page, "growth");
    await lab.enter("step", "0.5");
    await lab.press("Embed");
    const snippet = await page.getByLabel("HTML to embed").inputValue();
    await lab.root.getByRole("link", { name: "Open in the playground" }).click();
    await openLab(page, "playground");
    assert.match(await editor(page).inputValue(), /^y' = y\n/);
    assert.equal(await page.locator('[name="method:0"]').inputValue(), "euler");
    assert.equal(await page.locator('[name="step"]').inputValue(), "0.5");

    const host = new URL("host.html", page.url()).href;
    await page.route(host, (route) => route.fulfill({ contentType: "text/html", body: `<link rel="icon" href="data:,">${snippet}` }));
    await page.goto(host);
    await page.evaluate(() => [localStorage, sessionStorage].forEach((storage) => storage.clear()));
    await page.reload();
    const frame = page.frameLocator("iframe");
    const framed = await openLab(frame, "growth");
    assert.match(await framed.text("tbody tr:last-child"), /2\.25/);
    await framed.enter("step", "0.25");
    assert.equal(await frame.locator("main > :visible").count(), 1);
    assert.equal(await frame.locator(".masthead").isVisible(), false);
    assert.match(await frame.getByRole("link", { name: "From Slopewise" }).getAttribute("href"), /euler\.html#lab-growth$/);
    assert.equal(await stored(page), "[{},{}]");
  }));
