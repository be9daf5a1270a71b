// Equilibria and limit cycles, in the playground and in the lesson on them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();

test("the rabbits and foxes circle a centre, and van der Pol's cycle is drawn unasked", () =>
  visit("playground.html", {}, async (page) => {
    const lab = await openLab(page, "playground");
    const section = (name) => lab.root.locator(`section[data-key="${name}"]`);
    assert.match(await section("equilibria").textContent(), /centre.*return map shows a centre/s);
    await lab.enter("text", "x'' = (1 - x^2) x' - x; x(0) = 0.5; x'(0) = 0; t in 0..30");
    const described = await section("phase").locator("canvas").first().getAttribute("aria-label");
    assert.match(described, /Limit cycle of period 6\.663: attracting/);
  }));

test("one slider moves a diagram's phase line, and another its cycles", () =>
  visit("bifurcations.html", {}, async (page) => {
    const fishery = await openLab(page, "fishery");
    assert.match(await fishery.notes(), /0\.2 is unstable; P = 0\.8 is stable/);
    await fishery.enter("set:H", "0.26");
    assert.match(await fishery.notes(), /there is no equilibrium/);

    const hopf = await openLab(page, "subcritical");
    const portrait = () => hopf.canvas(1).getAttribute("aria-label");
    await hopf.enter("set:a", "-0.15");
    assert.match(await portrait(), /repelling.*attracting/);
    await hopf.enter("set:a", "-0.3");
    assert.doesNotMatch(await portrait(), /Limit cycle/);
  }));

test("the slider stays under the hand as a table of cycles gains its first row", () =>
  visit("bifurcations.html", {}, async (page) => {
    const lab = await openLab(page, "brusselator");
    const place = () => lab.root.locator('[data-slide="set:B"]').evaluate((slider) => slider.offsetTop);
    const before = await place();
    await lab.slide("set:B", 2.5);
    assert.match(await lab.text("tbody"), /attracting/);
    assert.equal(await place(), before);
  }));

/** Runs in the page: whether nothing hides the top or the foot of each element. */
function areInView(elements) {
  return elements.map((element) => {
    const { left, top, bottom, width } = element.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) => element.parentNode.contains(document.elementFromPoint(left + width / 3, y)));
  });
}

for (const viewport of [{ width: 1280, height: 720 }, PHONE]) {
  test(`at ${viewport.width} px the playground shows equations, slider, diagram and portrait at once`, () =>
    visit("playground.html", { viewport, reducedMotion: "reduce" }, async (page) => {
      const lab = await openLab(page, "playground");
      await lab.enter("text", "B = 2.5 in 1..3\nx' = 1 + x^2 y - (B + 1) x\ny' = B x - x^2 y\nx(0) = y(0) = 1");
      await lab.press("Bifurcation diagram");
      const parts = lab.root.locator('.echo > .law, [data-slide="set:B"], .bench-pair canvas');
      assert.deepEqual(await parts.evaluateAll(areInView), Array(5).fill(true));
    }));
}
