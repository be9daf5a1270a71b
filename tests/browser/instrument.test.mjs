// The playground fits its window, and can be presented.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hasFocus, violations } from "./audit.mjs";
import { useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();
const LAPTOP = { viewport: { width: 1280, height: 720 } };
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };
const CHAIN = Array.from({ length: 12 }, (_, i) => `k${i} = 1\nx${i}' = -k${i} x${i}\nx${i}(0) = ${i}`).join("\n");

const withPlayground = (options, act) =>
  visit("playground.html", options, async (page) => act(await openLab(page, "playground"), page));

/** Asserts that the top, middle and foot of each element are in the window, with nothing over them. */
async function assertInView(locator) {
  const hidden = await locator.evaluateAll((all) => {
    const isSeen = (element) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      const places = [top + 2, top + height / 2, top + height - 2];
      return places.every((y) => element.contains(document.elementFromPoint(left + width / 2, y)));
    };
    return all.length > 0 ? all.filter((one) => !isSeen(one)).map((one) => one.outerHTML.slice(0, 90)) : ["there is none"];
  });
  assert.deepEqual(hidden, []);
}

for (const [screen, options, plots] of [["laptop", LAPTOP, 2], ["phone", PHONE, 1]]) {
  test(`a ${screen} opens on the equations, the sliders and whole plots`, () =>
    withPlayground(options, async (lab, page) => {
      await page.evaluate(() => scrollTo(0, 0));
      await assertInView(page.locator('textarea, .echo .law, [data-slide="set:a"], [data-slide="set:d"]'));
      for (let plot = 0; plot < plots; plot++) await assertInView(page.locator(".panel-plot").nth(plot));
    }));

  test(`on a ${screen} any plot shares the screen with the equations and any slider`, () =>
    withPlayground(options, async (lab, page) => {
      for (const section of ["Sweep", "Stability"]) await lab.press(section);
      const sliders = page.locator(".bench-dials [data-slide]");
      for (const plot of await page.locator(".panel-plot").all()) {
        for (const slider of [sliders.first(), sliders.last()]) {
          await slider.evaluate((element) => element.scrollIntoView({ block: "nearest" }));
          await plot.evaluate((element) => element.scrollIntoView({ block: "center" }));
          await assertInView(plot.or(slider).or(page.locator(".echo .law")));
        }
      }
    }));

  test(`on a ${screen} a long model leaves room for a slider and a plot`, () =>
    withPlayground(options, async (lab, page) => {
      await lab.enter("text", CHAIN);
      const plot = page.locator(".panel-plot").first();
      await plot.evaluate((element) => element.scrollIntoView({ block: "center" }));
      for (const part of [plot, page.locator(".echo .law"), page.locator("[data-slide]")]) await assertInView(part.first());
    }));

  test(`on a ${screen} a section that is switched on comes into view`, () =>
    withPlayground(options, async (lab, page) => {
      await page.locator(".lab-downloads").scrollIntoViewIfNeeded();
      await lab.press("Order");
      await assertInView(page.locator('[data-key="order"] > h2'));
    }));
}

test("Present goes through the saved models by keyboard, outlasts a reload, and leaves them as they were", () =>
  withPlayground(LAPTOP, async (lab, page) => {
    for (const [name, model] of [["10 Growth", "k = 1 in 0..2; y' = k y; y(0) = 1"], ["9 Swing", "x'' = -sin(x); x(0) = 3; x'(0) = 0"]]) {
      await lab.press("New");
      await lab.enter("text", model);
      await lab.press("My models");
      await page.getByLabel("Name", { exact: true }).fill(name);
      await lab.press("Save");
    }
    await lab.press("Lorenz");
    await lab.press("Present");
    const shows = async (place, title, plots) => {
      await lab.settled();
      assert.match(await lab.text(".presenter [role=status]"), new RegExp(`${place} of 3$`));
      assert.deepEqual([await lab.text(".slide-title"), await page.locator("canvas:visible").count()], [title, plots]);
      await assertInView(page.locator(".panel-plot, .echo .law, [data-slide]:visible, .presenter button"));
      assert.ok(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight));
    };
    await shows(1, "", 3);
    assert.ok(!(await page.locator("textarea").isVisible()));
    await page.keyboard.press("ArrowRight");
    await shows(2, "9 Swing", 2);
    await page.reload();
    await shows(2, "9 Swing", 2);
    await page.keyboard.press("ArrowRight");
    await shows(3, "10 Growth", 2);
    assert.deepEqual(await violations(page), []);

    const [saved, slider] = [await lab.picture(), page.locator('[data-slide="set:k"]')];
    await slider.press("ArrowLeft");
    await shows(3, "10 Growth", 2);
    assert.notEqual(await lab.picture(), saved);
    await slider.press("PageUp");
    await shows(2, "9 Swing", 2);
    await lab.press("Onward →");
    assert.equal(await lab.picture(), saved);
    await page.getByRole("button", { name: "← Back" }).dblclick();
    await shows(1, "", 3);

    await page.keyboard.press("Escape");
    assert.ok(await hasFocus(page.locator("[data-present]")));
    assert.match(await page.locator("textarea").inputValue(), /^rho = 28/);
    assert.equal(new URL(page.url()).search, "");
  }));

test("a link's model is still presented after a slider has moved and the page is reloaded", () =>
  withPlayground(LAPTOP, async (lab, page) => {
    await lab.press("Copy link");
    await page.goto(await page.getByLabel("Link", { exact: true }).inputValue());
    await lab.press("Present");
    await lab.enter("set:a", "2.5");
    await page.reload();
    await lab.settled();
    assert.equal(await page.locator('[name="set:a"]').inputValue(), "2.5");
    await assertInView(page.locator(".slide-title, [data-leave]"));
  }));

for (const [screen, options] of [["laptop", LAPTOP], ["phone", PHONE]]) {
  test(`on a ${screen} a long equation runs on to another line, and loses no sign`, () =>
    withPlayground(options, async (lab, page) => {
      await lab.enter("text", "y'' + 2y' + 5y = -3δ(t - 2) + u(t - 6) - (t - 1) e^(-t) + sin(3t)");
      const echo = page.locator(".echo");
      assert.ok(await echo.evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth));
      const parts = (await echo.locator("math").allTextContents()).map((part) => part.replace(/\p{Cf}/gu, ""));
      assert.deepEqual(parts, ["y′′", "+2y′", "+5y", "=−3δ(t−2)", "+heaviside(t−6)", "−(t−1)e−t", "+sin(3t)"]);
    }));

  test(`on a ${screen} a portrait that is typed alone is whole and large`, () =>
    withPlayground(options, async (lab, page) => {
      await lab.enter("text", "x' = x(3 - x - 2y)\ny' = y(2 - x - y)");
      await page.evaluate(() => scrollTo(0, 0));
      await assertInView(page.locator(".panel-plot, .echo .law"));
      assert.ok((await lab.canvas(0).boundingBox()).height > options.viewport.height / (screen === "phone" ? 3 : 2));
    }));
}
