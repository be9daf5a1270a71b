// Labs without a pointer or without sight, on a sample. What holds of every page is in pages.test.mjs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hasFocus } from "./audit.mjs";
import { useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();
const STILL = { reducedMotion: "reduce" };

const labWith = async (page, selector) =>
  openLab(page, await page.locator(`[data-lab]:has(${selector})`).first().getAttribute("data-lab"));

test("arrow keys move every handle, and typing the numbers brings it back", async () => {
  for (const address of ["stiffness.html", "springs.html"]) {
    await visit(address, STILL, async (page) => {
      const lab = await labWith(page, ".handle");
      const fields = () => lab.root.locator(".slider [name]").evaluateAll((all) => all.map(({ name, value }) => [name, value]));
      for (const handle of await lab.root.locator(".handle").all()) {
        const [before, place] = [await fields(), await handle.getAttribute("style")];
        for (const key of ["ArrowLeft", "ArrowDown"]) {
          await handle.press(key);
          await lab.settled();
        }
        assert.ok(await hasFocus(handle));
        const moved = (await fields()).flatMap(([, value], index) => (value === before[index][1] ? [] : [before[index]]));
        assert.notDeepEqual(moved, []);
        for (const [name, value] of moved) await lab.enter(name, value);
        assert.equal(await handle.getAttribute("style"), place);
      }
    });
  }
});

test("the focus stays in the lab when its control goes", () =>
  visit("runge-kutta.html", STILL, async (page) => {
    const lab = await openLab(page, "error-table");
    await lab.enter("text", "y' = sinn(y); y(0) = 1");
    await lab.root.locator(".mistakes button").first().press("Enter");
    assert.ok(await hasFocus(lab.root.locator("textarea")));
    await lab.root.locator('[data-press^="remove-method"]').last().press("Enter");
    assert.ok(await hasFocus(lab.root.locator(".methods")));
    await lab.root.locator("textarea").fill("x'' = -sin(x); x(0) = 1; x'(0) = 0; t in 0..1e5");
    await lab.root.locator('[data-press="cancel"]').press("Enter");
    await page.evaluate(() => new Promise(requestAnimationFrame));
    assert.ok(await hasFocus(lab.root));
  }));

test("a plot gives its numbers on request, keeps them current, and leaves them out of print", () =>
  visit("stiffness.html", STILL, async (page) => {
    const lab = await openLab(page, "test-equation");
    const [button, data] = [lab.root.locator("[data-switch]").first(), lab.root.locator(".plot-data")];
    await button.press("Enter");
    assert.match(await lab.text(".plot-data caption"), /Euler/);
    const before = await data.textContent();
    await lab.enter("step", "0.0123");
    assert.notEqual(await data.textContent(), before);
    await page.emulateMedia({ media: "print" });
    assert.deepEqual([await data.isVisible(), await button.isVisible(), await lab.canvas(0).isVisible()], [false, false, true]);
    await page.emulateMedia({ media: "screen" });
    await button.press("Enter");
    assert.equal(await data.count(), 0);
  }));

test("a lab announces once it is at rest, and not while it is dragged or plays", () =>
  visit("springs.html", { ...STILL, prepare: (page) => page.clock.install() }, async (page) => {
    const lab = await labWith(page, ".lab-transport");
    const announced = async () => {
      await page.clock.runFor(1000);
      return lab.text(".announcer");
    };
    assert.equal(await lab.root.locator('[role="status"], [aria-live]').count(), 1);
    assert.equal(await announced(), "");

    const slider = lab.root.locator("[data-slide]").first();
    await slider.hover({ position: { x: 30, y: 16 } });
    await page.mouse.down();
    await lab.settled();
    assert.equal(await announced(), "");
    await page.mouse.up();
    assert.match(await announced(), /\d/);
    await page.clock.runFor(10_000);

    await lab.root.getByRole("button", { name: "Play", exact: true }).press("Enter");
    await slider.press("End");
    await lab.settled();
    assert.equal(await announced(), "");
    await lab.root.getByRole("button", { name: "Pause", exact: true }).press("Enter");
    assert.match(await announced(), /\d/);
  }));
