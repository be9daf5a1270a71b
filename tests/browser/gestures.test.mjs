// Putting points on a plot by mouse, finger and keyboard.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.mjs";
import { TOUCH, openLab, places, swipe } from "./lab.mjs";

const visit = useSite();
const PAGE = "direction-fields.html";

async function compared(lab) {
  await lab.settled();
  await lab.root.getByLabel("Compare with the solution").click();
  await lab.settled();
  return Number((await lab.notes()).match(/covers (\d+)%/)[1]);
}

test("a click or a typed point adds a solution, and Clear takes them away", () =>
  visit(PAGE, {}, async (page) => {
    const lab = await openLab(page, "field");
    const { x, y } = (await places(lab))(0.5, 0.7);
    await page.mouse.click(x, y);
    await lab.settled();
    assert.match(await lab.notes(), /At \(0\.9\d*, −1\.\d+\)/);
    await lab.root.locator('[name="point:0:0"]').focus();
    await page.keyboard.type("2");
    await page.keyboard.press("Tab");
    await page.keyboard.type("-1/2\n");
    await lab.settled();
    assert.match(await lab.notes(), /At \(2, −0\.5\) the slope is 2\.5/);
    assert.ok((await lab.ink(0, "blue")).count > 500);
    await lab.press("Clear");
    assert.equal((await lab.ink(0, "blue")).count, 0);
  }));

test("a stroke of the mouse ends when the button is let go", () =>
  visit(PAGE, {}, async (page) => {
    const lab = await openLab(page, "sketch");
    const at = await places(lab);
    const move = ({ x, y }) => page.mouse.move(x, y, { steps: 6 });
    await move(at(0.2, 0.5));
    await page.mouse.down();
    await move(at(0.68, 0.4));
    await page.mouse.up();
    await move(at(0.95, 0.2));
    assert.ok(Math.abs((await compared(lab)) - 50) < 4);
  }));

test("a finger scrolls over a plot that takes taps, and draws on one that takes a stroke", () =>
  visit(PAGE, TOUCH, async (page) => {
    const sketch = await openLab(page, "sketch");
    let at = await places(sketch);
    assert.equal(await swipe(page, at(0.15, 0.8), at(0.95, 0.1)), 0);
    assert.ok((await compared(sketch)) > 90);

    const field = await openLab(page, "field");
    at = await places(field);
    await page.touchscreen.tap(at(0.5, 0.6).x, at(0.5, 0.6).y);
    await field.root.getByText("the slope is").waitFor();
    const tapped = await field.notes();
    assert.ok((await swipe(page, at(0.7, 0.8), at(0.7, 0.2))) > 50);
    assert.equal(await field.notes(), tapped);
  }));
