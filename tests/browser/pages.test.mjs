// What holds of every page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, pages, useSite } from "./harness.mjs";

const visit = useSite();

/** Sets each character of the prose by itself, and asks Chromium which font it used. */
async function charactersInOtherFonts(page) {
  const characters = await page.evaluate(async () => {
    const prose = [...document.querySelectorAll("main > :not([data-lab], nav)")].map((block) => block.textContent);
    const distinct = [...new Set(prose.join("").replace(/[\s\p{Cf}]/gu, ""))];
    for (const textContent of distinct) {
      document.body.append(Object.assign(document.createElement("p"), { className: "probe", textContent }));
    }
    await Promise.all([...document.fonts].map((font) => font.load()));
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    return distinct;
  });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("DOM.enable");
  await devtools.send("CSS.enable");
  const { root } = await devtools.send("DOM.getDocument");
  const { nodeIds } = await devtools.send("DOM.querySelectorAll", { nodeId: root.nodeId, selector: ".probe" });
  const used = await Promise.all(nodeIds.map((nodeId) => devtools.send("CSS.getPlatformFontsForNode", { nodeId })));
  return characters.filter((_, index) => !used[index].fonts[0]?.isCustomFont);
}

for (const address of pages()) {
  test(`${address} has a title, a description, its fonts and no dead link`, () =>
    visit(address, {}, async (page) => {
      assert.match(await page.title(), /Slopewise/);
      assert.match(await page.locator('meta[name="description"]').getAttribute("content"), /\w+ \w+/);
      assert.equal(await page.locator("h1").count(), 1);
      assert.equal(await page.evaluate(() => typeof window.slopewise.solve), "function");
      // A font that cannot be decoded rejects here.
      assert.ok(await page.evaluate(async () => (await Promise.all([...document.fonts].map((f) => f.load()))).length));

      const links = await page.locator("a[href], link[href]").evaluateAll((all) => all.map((link) => link.href));
      const own = links.filter((link) => new URL(link).origin === new URL(page.url()).origin);
      for (const link of new Set(own)) assert.ok((await page.request.get(link)).ok(), link);
    }));

  test(`${address} sets its prose and formulas in the site's own fonts (see www/fonts/subset.py)`, () =>
    visit(address, {}, async (page) => assert.deepEqual(await charactersInOtherFonts(page), [])));

  test(`${address} does not scroll sideways on a phone`, () =>
    visit(address, { viewport: PHONE }, async (page) => {
      await page.waitForLoadState("networkidle");
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
    }));

  test(`${address} keeps still as the wasm arrives`, () => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const prepare = (page) => page.route("**/*.wasm", (route) => held.then(() => route.continue()));
    return visit(address, { prepare }, async (page) => {
      const tops = async () => {
        await page.evaluate(() => document.fonts.ready);
        return page.locator("main > *, body > footer").evaluateAll((all) => all.map((block) => block.offsetTop));
      };
      const before = await tops();
      release();
      await page.waitForLoadState("networkidle");
      assert.deepEqual(await tops(), before);
    });
  });
}

test("a formula too wide for a phone scrolls within itself, by keyboard too", () =>
  visit("runge-kutta.html", { viewport: { ...PHONE, width: 300 } }, async (page) => {
    const formula = page.locator('.formula[tabindex="0"]').first();
    const start = await formula.evaluate((box) => box.firstChild.getBoundingClientRect().x - box.offsetLeft);
    assert.ok(start >= 0, "its left end is cut off");
    await formula.press("ArrowRight");
    await page.waitForFunction(() => document.activeElement.scrollLeft > 0);
    assert.match(page.url(), /runge-kutta/);
  }));

test("brackets stretch round a matrix", () =>
  visit("stiffness.html", {}, async (page) => {
    await page.evaluate(() => document.fonts.ready);
    const height = async (selector) => (await page.locator(selector).first().boundingBox()).height;
    assert.ok((await height("mo:has(+ mtable)")) > 0.9 * (await height("mo + mtable")));
  }));
