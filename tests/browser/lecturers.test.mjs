// Search, glossary, presenting, printing, and the policy that every page carries.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();

test("search finds a section however the words are typed, and keeps markup as text", () =>
  visit("search.html", {}, async (page) => {
    const field = page.getByRole("searchbox");
    await field.fill("RUNGE-kutta simpson's");
    assert.match(await page.locator(".search-results a").first().getAttribute("href"), /^runge-kutta\.html#order-four/);
    await field.fill("<img src=x> (zzz");
    await page.getByText("No section has all of those words.").waitFor();
    await page.reload();
    assert.equal(await field.inputValue(), "<img src=x> (zzz");
  }));

test("a term in a lesson leads to its entry in the glossary", () =>
  visit("adaptive.html", {}, async (page) => {
    await page.locator("a.term", { hasText: /local error/i }).click();
    assert.equal(await page.locator(":target").textContent(), "Local error");
  }));

test("a lesson is presented a section at a time, in larger type, with its labs live", () =>
  visit("runge-kutta.html", {}, async (page) => {
    const size = () => page.locator("main").evaluate((main) => parseFloat(getComputedStyle(main).fontSize));
    const [usual, headings] = [await size(), await page.locator("main h2").allTextContents()];
    await page.getByRole("button", { name: "Present" }).click();
    assert.ok((await size()) > 1.3 * usual);
    for (const heading of headings.slice(0, 3)) {
      await page.keyboard.press("ArrowRight");
      assert.deepEqual(await page.locator("main h2:visible").allTextContents(), [heading]);
    }
    await page.reload();
    const lab = await openLab(page, "stages");
    const before = await lab.picture();
    await lab.press("Next");
    assert.notEqual(await lab.picture(), before);
    await page.keyboard.press("Escape");
    assert.equal(await page.locator("main h2:visible").count(), headings.length);
  }));

test("a printed lesson has its figures, in dark ink, and no controls", () =>
  visit("runge-kutta.html", { colorScheme: "dark" }, async (page) => {
    const lab = await openLab(page, "stages");
    const onScreen = await lab.picture();
    await page.emulateMedia({ media: "print" });
    await page.evaluate(() => new Promise(requestAnimationFrame));
    assert.notEqual(await lab.picture(), onScreen);
    assert.ok((await lab.ink(0, "vermilion")).count > 20);
    assert.equal(await page.locator('nav:visible, input[type="range"]:visible, [data-press="reset"]:visible').count(), 0);
  }));

test("the content security policy stops a script that was slipped into a page", () =>
  visit("about.html", { expectedErrors: /Content Security Policy/ }, async (page) => {
    const slip = () => {
      document.body.append(Object.assign(document.createElement("script"), { textContent: "window.ran = true" }));
      return window.ran ?? false;
    };
    assert.equal(await page.evaluate(slip), false);
  }));

test("a handle stays on its point when the type grows", () =>
  visit("stiffness.html", {}, async (page) => {
    const lab = await openLab(page, "blow-up");
    await page.evaluate(() => {
      document.documentElement.style.fontSize = "28px";
      dispatchEvent(new Event("resize"));
    });
    const [handle, canvas] = await Promise.all([lab.root.locator(".handle"), lab.canvas(2)].map((part) => part.boundingBox()));
    // Backward Euler's circle is centred on the real axis, where the handle lies.
    const { top, bottom } = await lab.ink(2, "green");
    assert.ok(Math.abs(handle.y + handle.height / 2 - canvas.y - (canvas.height * (top + bottom)) / 2) < 2);
  }));
