import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.mjs";

const visit = useSite();
const paper = (page) => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);

test("next leads through the written lessons in the order of the contents, and previous leads back", () =>
  // The wasm is held back, since starting every lesson's labs twice would take a minute.
  visit("", { prepare: (page) => page.route("**/*.wasm", () => {}) }, async (page) => {
    const lessons = await page.locator(".contents a").evaluateAll((links) => links.map((link) => link.href));
    assert.ok(lessons.length >= 3);
    assert.equal(await page.locator(".contents li:has(.pending) a").count(), 0);

    await page.locator(".contents a").first().click();
    for (const lesson of lessons.slice(1)) {
      await page.locator('a[rel="next"]').click();
      await page.waitForURL(lesson);
    }
    for (const lesson of lessons.toReversed().slice(1)) {
      await page.keyboard.press("ArrowLeft");
      await page.waitForURL(lesson);
    }
    await page.keyboard.press("ArrowRight");
    await page.waitForURL(lessons[1]);
  }));

test("the arrow keys are left to fields, sliders, labs and shortcuts", () =>
  visit("stiffness.html", {}, async (page) => {
    await page.evaluate(() => {
      const controls = '<input id="field"><input id="slider" type="range"><div data-lab="x" id="plot">plot</div>';
      document.querySelector("h1").insertAdjacentHTML("afterend", controls);
      window.turns = 0;
      document.querySelector(".pager").addEventListener("click", (event) => {
        event.preventDefault();
        window.turns++;
      });
    });
    for (const target of ["#field", "#slider", "#plot"]) {
      await page.click(target);
      await page.keyboard.press("ArrowRight");
    }
    await page.click("h1");
    await page.keyboard.press("Shift+ArrowRight");
    assert.equal(await page.evaluate(() => window.turns), 0);
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.evaluate(() => window.turns), 1);
  }));

test("the first tab stop skips to the text, and the section list leads to its headings", () =>
  visit("pursuit.html", {}, async (page) => {
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    assert.equal(await page.evaluate(() => document.activeElement.tagName), "MAIN");

    assert.deepEqual(await page.locator(".sections a").allTextContents(), await page.locator("h2").allTextContents());
    await page.locator(".sections a").nth(2).click();
    const { y } = await page.locator("h2").nth(2).boundingBox();
    assert.ok(y >= 0 && y < 100, `the heading is at ${y}`);
  }));

test("the theme follows the system until one is chosen, and the choice is kept", () =>
  visit("about.html", { colorScheme: "dark" }, async (page) => {
    const dark = await paper(page);
    await page.evaluate(() => addEventListener("themechange", () => (window.told = true)));
    await page.getByRole("button", { name: "Dark theme", pressed: true }).click();
    const light = await paper(page);
    assert.notEqual(light, dark);
    assert.ok(await page.evaluate(() => window.told));

    await page.reload();
    assert.equal(await paper(page), light);
    assert.equal(await page.evaluate(() => localStorage.getItem("slopewise.theme.v1")), "light");

    await page.getByRole("button", { name: "Dark theme", pressed: false }).click();
    assert.equal(await paper(page), dark);
    await page.emulateMedia({ colorScheme: "light" });
    assert.equal(await paper(page), light);
  }));

test("the theme can be switched when storage is blocked", () => {
  const block = () =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new Error("blocked");
      },
    });
  return visit("about.html", { prepare: (page) => page.addInitScript(block) }, async (page) => {
    const light = await paper(page);
    await page.getByRole("button", { name: "Dark theme" }).click();
    assert.notEqual(await paper(page), light);
  });
});
