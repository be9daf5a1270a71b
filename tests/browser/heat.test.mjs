// A family's profile and heat map, and initial values that are drawn.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.mjs";
import { TOUCH, openLab, places, swipe } from "./lab.mjs";

const visit = useSite();
const STRING = `n = 200; y[0] = 0; y[n] = 0; t in 0..2
for k in 1..n-1: y[k]'' = n^2 (y[k-1] - 2y[k] + y[k+1])
for k in 1..n-1: y[k](0) = y[k]'(0) = 0`;

const equations = (lab) => lab.root.locator('[name="text"]').inputValue();

/** The shares of a canvas that are clearly warm and clearly cool. */
const hues = (canvas) =>
  canvas.evaluate((element) => {
    const { data } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
    const shares = { warm: 0, cool: 0 };
    for (let at = 0; at < data.length; at += 4) {
      const lean = data[at] - data[at + 2];
      if (Math.abs(lean) > 50) shares[lean > 0 ? "warm" : "cool"] += 4 / data.length;
    }
    return shares;
  });

test("a finger draws a rod's initial values, and a reload keeps them", () =>
  visit("heat.html", TOUCH, async (page) => {
    const lab = await openLab(page, "spread");
    assert.ok((await hues(lab.canvas(1))).cool < 0.001);
    const at = await places(lab);
    assert.equal(await swipe(page, at(0.12, 0.85), at(0.95, 0.7)), 0);
    await lab.settled();
    const drawn = await equations(lab);
    assert.match(drawn, /u\[k\]\(0\) = table\(40 k\/n,/);
    assert.ok((await hues(lab.canvas(1))).cool > 0.1);
    await page.reload();
    assert.equal(await equations(await openLab(page, "spread")), drawn);
  }));

test("the playground opens a string as a shape, which a stroke plucks without panning", () =>
  visit("playground.html", {}, async (page) => {
    const lab = await openLab(page, "playground");
    await lab.enter("text", STRING);
    assert.match(await lab.text(".bench-section h2"), /^Profile\s+Heat map\s*$/);
    await lab.root.getByLabel("Draw the initial values").click();
    await lab.settled();
    const at = await places(lab);
    const move = ({ x, y }) => page.mouse.move(x, y, { steps: 6 });
    await move(at(0.05, 0.48));
    await page.mouse.down();
    await move(at(0.3, 0.2));
    assert.ok((await lab.ink(0, "ink")).count > 200);
    await move(at(0.97, 0.48));
    await page.mouse.up();
    await lab.settled();
    const { warm, cool } = await hues(lab.canvas(1));
    assert.ok(warm > 0.1 && cool > 0.1);
    assert.equal(await lab.root.getByRole("button", { name: "Pan left" }).count(), 0);
    const drawn = await equations(lab);
    await page.reload();
    assert.equal(await equations(await openLab(page, "playground")), drawn);
  }));
