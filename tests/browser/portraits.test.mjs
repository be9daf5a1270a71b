// The playground on equations that are typed with no initial values.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();

const withModel = (model, act) =>
  visit("playground.html", {}, async (page) => {
    const lab = await openLab(page, "playground");
    await lab.enter("text", model);
    await act(lab, page);
  });

const text = (lab) => lab.root.locator('[name="text"]').inputValue();

test("a click on a bare field gives a solution, which a button makes the model's", () =>
  withModel("y' = x^2 - y", async (lab) => {
    assert.match(await lab.canvas(0).getAttribute("aria-label"), /\d+ sample solutions/);
    assert.equal((await lab.ink(0, "vermilion")).count, 0);
    await lab.canvas(0).click();
    await lab.settled();
    await lab.root.locator('section[data-key="field"]').getByRole("button", { name: /^Add y\(/ }).waitFor();
    assert.ok((await lab.ink(0, "vermilion")).count > 100);
    await lab.root.locator('section[data-key="field"]').getByRole("button", { name: /^Add y\(/ }).click();
    await lab.settled();
    assert.match(await text(lab), /^y' = x\^2 - y\ny\(.+\) = .+\nx in -4\.\.4$/);
    assert.equal(await lab.state(), "ready");
  }));

test("one press gives every letter a slider, and the portrait follows", () =>
  withModel("x' = ax - bxy\ny' = -cy + hxy", async (lab) => {
    await lab.press("Add sliders for a, b, c and h");
    assert.equal(await lab.root.locator('[data-slide^="set:"]').count(), 4);
    await lab.slide("set:c", 2);
    assert.match(await lab.canvas(0).getAttribute("aria-label"), /sample orbits.*Equilibrium at \(2, 1\)/);
  }));

test("an orbit is round, and the choice of other axes outlasts a reload", () =>
  withModel("x' = -y; y' = x", async (lab, page) => {
    const flattening = async (shown) => {
      const { left, right, top, bottom } = await shown.ink(0, "vermilion");
      const { width, height } = await shown.canvas(0).boundingBox();
      return ((right - left) * width) / ((bottom - top) * height);
    };
    const fields = lab.root.locator('[name^="point:"]');
    await fields.nth(0).fill("1.5");
    await fields.nth(1).fill("1.5");
    await lab.press("Add point");
    assert.ok(Math.abs((await flattening(lab)) - 1) < 0.05);
    await lab.root.getByLabel("Equal axes").click();
    await lab.settled();
    await page.reload();
    const reopened = await openLab(page, "playground");
    assert.equal(await reopened.root.getByLabel("Equal axes").isChecked(), false);
    assert.ok(Math.abs((await flattening(reopened)) - 1) > 0.08);
  }));

test("solve still asks for the initial value", () =>
  withModel("y' = -y", async (_, page) => {
    const { errors } = await page.evaluate(() => window.slopewise.solve("y' = -y"));
    assert.equal(errors[0].message, "The initial value y(0) is missing.");
  }));
