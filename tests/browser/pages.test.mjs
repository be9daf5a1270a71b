// What holds of every page. Each is loaded once, and put through the checks in turn.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { hasFocus, hiddenFormulas, resize, scrollingFaults, smallTargets, violations } from "./audit.mjs";
import { DESKTOP, PHONE, isCheckedClosely, labIds, pages, useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";
import { openQuestion } from "./question.mjs";

const visit = useSite();
const ZOOMED_TO_200 = { width: DESKTOP.width / 2, height: DESKTOP.height / 2 };

/** Sets each character of the prose by itself, and asks Chromium which font it used. */
async function charactersInOtherFonts(page) {
  const characters = await page.evaluate(async () => {
    const prose = [...document.querySelectorAll("main > :not([data-lab], nav)")].map((block) => block.textContent);
    const distinct = [...new Set(prose.join("").replace(/[\s\p{Cf}]/gu, ""))];
    for (const textContent of distinct) {
      document.body.append(Object.assign(document.createElement("p"), { className: "specimen", textContent }));
    }
    await Promise.all([...document.fonts].map((font) => font.load()));
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    return distinct;
  });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("DOM.enable");
  await devtools.send("CSS.enable");
  const { root } = await devtools.send("DOM.getDocument");
  const { nodeIds } = await devtools.send("DOM.querySelectorAll", { nodeId: root.nodeId, selector: ".specimen" });
  const used = await Promise.all(nodeIds.map((nodeId) => devtools.send("CSS.getPlatformFontsForNode", { nodeId })));
  await page.locator(".specimen").evaluateAll((all) => all.forEach((specimen) => specimen.remove()));
  return characters.filter((_, index) => !used[index].fonts[0]?.isCustomFont);
}

async function keepsStill(page, releaseWasm) {
  const tops = async () => {
    await page.evaluate(async () => void (await Promise.all([...document.fonts].map((font) => font.load()))));
    return page.locator("main > *, body > footer").evaluateAll((all) => all.map((block) => block.offsetTop));
  };
  const before = await tops().finally(releaseWasm);
  await page.evaluate(() => window.slopewise.solve("y' = 0; y(0) = 0"));
  await page.waitForFunction(() => !document.querySelector('[data-state="idle"], [data-state="running"]'));
  assert.deepEqual(await tops(), before);
}

async function hasItsParts(page) {
  assert.match(await page.title(), /Slopewise/);
  assert.match(await page.locator('meta[name="description"]').getAttribute("content"), /\w+ \w+/);
  assert.equal(await page.locator("h1").count(), 1);
  const links = await page.locator("a[href], link[href]").evaluateAll((all) => all.map((link) => link.href));
  const own = links.filter((link) => new URL(link).origin === new URL(page.url()).origin).map((link) => link.split("#")[0]);
  for (const link of new Set(own)) assert.ok((await page.request.head(link)).ok(), link);
}

async function worksItsLab(page, id) {
  const lab = await openLab(page, id);
  const shown = () =>
    lab.root.evaluate((root) => ({
      pictures: [...root.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL()),
      words: [...root.querySelectorAll(".panel-text, .lab-notes")].map((block) => block.textContent),
    }));
  const press = async (control, key) => {
    await control.press(key);
    await lab.root.and(page.locator(':not([data-state="running"], [data-painting], [data-checking])')).waitFor();
    assert.ok(await hasFocus(control), `${id} drops the focus`);
    return JSON.stringify(await shown());
  };
  assert.equal(await lab.state(), "ready", id);
  const opening = await shown();
  assert.ok(opening.pictures.every((picture) => picture.length > 3000), `${id} is blank`);

  const slider = lab.root.locator("[data-slide]").first();
  const choice = lab.root.locator('.choice [aria-pressed="false"]');
  if (await slider.count()) {
    const away = await slider.evaluate(({ value, max }) => (value === max ? "Home" : "End"));
    assert.ok((await press(slider, away)) !== JSON.stringify(opening), `${id} ignores its first slider`);
  } else if (await choice.count()) {
    const first = lab.root.locator(`[data-press="${await choice.first().getAttribute("data-press")}"]`);
    assert.ok((await press(first, "Enter")) !== JSON.stringify(opening), `${id} ignores its first choice`);
  }
  const reset = lab.root.locator('[data-press="reset"]');
  assert.ok((await press(reset, "Enter")) === JSON.stringify(opening), `${id} does not reset`);
}

/** Every variant of every question is marked natively, so a page works only the first of each kind. */
async function worksItsQuestion(page, id, kindsWorked) {
  const question = await openQuestion(page, id);
  const [kind] = Object.keys(question.variants[0].task);
  if (kindsWorked.has(kind)) return;
  kindsWorked.add(kind);
  await question.press("Hint");
  assert.equal(await question.root.locator(".hint").count(), 1, id);
  await question.press("Solution");
  assert.ok(await question.root.locator(".solution > div").isVisible(), id);
  assert.notEqual(await question.check(), "right", id);
  if (question.variants[0].task.Goal) return;
  assert.deepEqual([await question.answer(false), await question.answer(true)], ["wrong", "right"], id);
  if (question.variants.length > 1) {
    await question.press("Try another");
    assert.ok(await hasFocus(question.root), `${id} drops the focus`);
    assert.ok(!(await question.root.locator(".solution > div").isVisible()), id);
    assert.equal(await question.answer(true, 1), "right", id);
  }
}

async function passesAxe(page) {
  // One plot stands for all, whose tables come from the same code.
  await page.evaluate(() => document.querySelector("[data-switch]")?.click());
  const faults = [...(await violations(page)), ...(await hiddenFormulas(page))];
  await page.emulateMedia({ colorScheme: "dark" });
  // Only these rules depend on colour.
  assert.deepEqual([...faults, ...(await violations(page, ["color-contrast", "link-in-text-block"]))], []);
}

/** The playground hides most of its views at first. */
async function opensEverySection(page) {
  const closed = page.locator('.bench-switches [aria-pressed="false"][data-press*="show-"]');
  for (const name of await closed.evaluateAll((all) => all.map((button) => button.dataset.press))) {
    await page.locator(`[data-press="${name}"]`).press("Enter");
    assert.ok(await hasFocus(page.locator(".bench-switches")), name);
  }
  await page.waitForFunction(() => !document.querySelector('[data-state="running"], [data-checking]'));
}

async function fitsSmallWindows(page) {
  await resize(page, ZOOMED_TO_200);
  const faults = await scrollingFaults(page);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Emulation.setTouchEmulationEnabled", { enabled: true });
  await resize(page, PHONE);
  faults.push(...(await scrollingFaults(page)), ...(await smallTargets(page)));
  assert.deepEqual([...faults, ...(await violations(page, ["target-size", "scrollable-region-focusable"]))], []);
}

async function checkPage(t, page, releaseWasm) {
  // With scripts on, what a noscript holds is only text.
  await t.test("says in each lab that it needs JavaScript", async () => {
    const notices = await page.locator("[data-lab]").evaluateAll((labs) => labs.map((lab) => lab.querySelector("noscript")?.textContent));
    for (const notice of notices) assert.match(notice, /needs JavaScript/);
  });
  await t.test("keeps still as the wasm arrives", () => keepsStill(page, releaseWasm));
  await t.test("has a title, a description and no dead link", () => hasItsParts(page));
  await t.test("sets prose and formulas in the site's own fonts (see www/fonts/subset.py)", async () =>
    assert.deepEqual(await charactersInOtherFonts(page), []));
  await page.locator("main details:not(.solution)").evaluateAll((all) => all.forEach((drawer) => (drawer.open = true)));
  await t.test("has labs that draw, answer the keyboard and reset", async () => {
    for (const id of await labIds(page)) await worksItsLab(page, id);
  });
  if (!isCheckedClosely(t.name)) return;
  await t.test("has questions that are marked, hinted and explained by keyboard", async () => {
    const ids = await page.locator("[data-question]").evaluateAll((all) => all.map((one) => one.dataset.question));
    const kindsWorked = new Set();
    for (const id of ids) await worksItsQuestion(page, id, kindsWorked);
  });
  await opensEverySection(page);
  await t.test("passes axe in both themes, with its drawers open", () => passesAxe(page));
  await t.test("fits 200% zoom, a phone and a finger", () => fitsSmallWindows(page));
}

describe("every page", { concurrency: 2 }, () => {
  for (const address of pages()) {
    test(address, (t) => {
      let release;
      const held = new Promise((resolve) => (release = resolve));
      const prepare = (page) => page.route("**/*.wasm", (route) => held.then(() => route.continue()));
      return visit(address, { prepare, reducedMotion: "reduce", colorScheme: "light" }, (page) => checkPage(t, page, release));
    });
  }
});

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
