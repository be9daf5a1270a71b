// The three headline exercises: their numbers and their pictures.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();
const lastRow = (lab) => lab.root.locator("tbody tr:last-child td").allTextContents();

test("the error table follows the step, and is linked to its plots", () =>
  visit("runge-kutta.html", {}, async (page) => {
    const lab = await openLab(page, "error-table");
    assert.deepEqual(await lastRow(lab), ["2.0", "1.27067057", "1.21474836", "−5.5922×10−2", "1.27067910", "8.5304×10−6"]);
    assert.match(await lab.text("tfoot td"), /^10 40 2.03 17.4$/);
    const [euler, rk4] = [await lab.ink(1, "vermilion"), await lab.ink(1, "blue")];
    assert.ok(euler.count > 200 && rk4.count > 200 && euler.bottom < rk4.top, "Euler's error is drawn above RK4's");

    const before = await lab.picture();
    await lab.root.locator('[data-slide="step"]').press("ArrowLeft");
    await lab.settled();
    assert.equal(await lab.root.locator('[name="step"]').inputValue(), "0.1");
    assert.equal(await lab.root.locator("tbody tr").count(), 21);
    assert.deepEqual((await lastRow(lab)).filter((cell) => cell.includes("×")), ["−2.7517×10−2", "4.9037×10−7"]);
    const plain = await lab.picture();
    assert.notEqual(plain, before);

    await lab.root.locator("tbody tr").nth(3).hover();
    assert.notEqual(await lab.picture(), plain, "a row lights its point");
    const [box, curve] = [await lab.canvas(0).boundingBox(), await lab.ink(0, "blue")];
    await page.mouse.move(box.x + curve.right * box.width - 3, box.y + curve.top * box.height + 3);
    assert.equal(await lab.text("tr.lit td:first-child"), "2.0", "a point lights its row");
  }));

test("the stages are drawn one by one", () =>
  visit("runge-kutta.html", {}, async (page) => {
    const lab = await openLab(page, "stages");
    await lab.enter("step", "0.2");
    for (const [colour, slope] of [["orange", "−0.8"], ["green", "−0.82"], ["purple", "−0.636"]]) {
      assert.equal((await lab.ink(0, colour)).count, 0);
      await lab.press("Next");
      assert.ok((await lab.ink(0, colour)).count > 50, colour);
      assert.equal(await lab.text(".present b"), slope);
    }
    await lab.press("Next");
    assert.equal(await lab.text(".present b"), "0.8374667");
  }));

test("the convergence plot measures the order of a typed equation", () =>
  visit("runge-kutta.html", {}, async (page) => {
    const lab = await openLab(page, "convergence");
    const slopes = async () => (await lab.root.locator(".legend b").allTextContents()).map((slope) => Number(slope).toFixed(1));
    assert.deepEqual(await slopes(), ["1.0", "2.0", "4.0"]);
    const before = await lab.picture();
    await lab.enter("text", "y' = sqrt(t); y(0) = 0; t in 0..2; exact y = 2 t^1.5 / 3");
    assert.deepEqual(await slopes(), ["1.0", "1.5", "1.5"]);
    assert.notEqual(await lab.picture(), before);
  }));

test("Euler explodes as hλ leaves its region, and backward Euler does not", () =>
  visit("stiffness.html", {}, async (page) => {
    const lab = await openLab(page, "blow-up");
    await lab.enter("step", "1/520");
    assert.match(await lab.notes(), /520 steps Euler gives y\(1\) = 0\.36789.*Euler: hλ = −1\.923 is inside/);
    const calm = await lab.ink(0, "vermilion");
    assert.ok(calm.bottom - calm.top < 0.3);

    await lab.enter("step", "1/480");
    assert.match(await lab.notes(), /−4\.8556×1013.*hλ = −2\.083 is outside.*by 1\.083.*limit is h = 0\.002/);
    const [wild, backward] = [await lab.ink(0, "vermilion"), await lab.ink(1, "green")];
    assert.ok(wild.bottom - wild.top > 0.7 && wild.count > 10 * calm.count);
    assert.ok(backward.count > 100 && backward.bottom - backward.top < 0.3);

    const handle = await lab.root.locator(".handle").boundingBox();
    await page.mouse.move(handle.x + 20, handle.y + 20);
    await page.mouse.down();
    await page.mouse.move(handle.x + 32, handle.y + 20, { steps: 3 });
    await page.mouse.up();
    await lab.settled();
    assert.ok(Number(await lab.root.locator('[name="step"]').inputValue()) < 0.002);
    assert.doesNotMatch(await lab.notes(), /outside/);

    await lab.slide("step", 0.0022);
    assert.match(await lab.notes(), /hλ = −2\.2 is outside/);
  }));

test("the tractor plays, pauses, steps and scrubs, and keeps its bar", () =>
  visit("pursuit.html", {}, async (page) => {
    const lab = await openLab(page, "tractor");
    const time = async () => Number(await lab.text(".reading > :first-child b"));
    const [start, opening] = [await time(), await lab.picture()];
    await lab.press("Step forward");
    assert.equal(await time(), start + 0.05);
    assert.notEqual(await lab.picture(), opening);
    await lab.press("Step back");
    assert.equal(await lab.picture(), opening);

    await lab.press("Play");
    await page.waitForFunction((from) => Number(document.querySelector(".reading b").textContent) > from + 0.3, start);
    await lab.press("Pause");
    const paused = await lab.picture();
    await page.waitForTimeout(150);
    assert.equal(await lab.picture(), paused);

    const scrubber = lab.root.getByRole("slider", { name: "Time" });
    await scrubber.press("Home");
    const hitched = await lab.ink(0, "vermilion");
    await scrubber.press("End");
    assert.match(await lab.text(".reading"), /t = 20.0+\s*bar 1.0000/);
    assert.ok((await lab.ink(0, "vermilion")).left < hitched.left - 0.3, "the trailer's trail reaches round the centre");

    await lab.enter("method:0", "euler");
    await lab.enter("step", "0.1");
    assert.match(await lab.text(".reading"), /bar 1.0083/);
  }));

test("the trailer follows a typed path", () =>
  visit("pursuit.html", {}, async (page) => {
    const lab = await openLab(page, "tractor-path");
    const [before, text] = [await lab.picture(), await lab.root.locator("textarea").inputValue()];
    await lab.enter("text", text.replace("x1 = 2sin(t); x2 = sin(2t)", "x1 = 2.5 + t; x2 = 3.5"));
    assert.match(await lab.text(".reading"), /bar 5.0000/);
    assert.notEqual(await lab.picture(), before);
  }));

test("a slow predator circles, and one that gathers speed catches its prey", () =>
  visit("pursuit.html", {}, async (page) => {
    const slow = await openLab(page, "predator");
    await slow.slide("set:c", 0.8);
    await slow.root.getByRole("slider", { name: "Time" }).press("End");
    assert.match(await slow.text(".reading"), /radius 0.(800|799)\d\s*gap 0.(600|599)\d/);

    const fast = await openLab(page, "capture");
    await fast.root.getByRole("slider", { name: "Time" }).press("End");
    assert.match(await fast.text(".reading"), /t = 12.498.*gap 0.0010/);
    const caught = await fast.picture();
    await fast.enter("set:r", "0.1");
    assert.match(await fast.text(".reading"), /t = 5.6297/);
    assert.notEqual(await fast.picture(), caught);
  }));

test("the trailer follows a drawn path, which can then be edited as text", () =>
  visit("pursuit.html", {}, async (page) => {
    const lab = await openLab(page, "drawn-road");
    const box = await lab.canvas(0).boundingBox();
    const move = (x, y, steps) => page.mouse.move(box.x + x * box.width, box.y + y * box.height, { steps });
    await move(0.6, 0.15, 1);
    await page.mouse.down();
    await move(0.8, 0.15, 5);
    await move(0.8, 0.6, 5);
    await page.mouse.up();
    await lab.settled();
    const road = await lab.ink(0, "green");
    assert.ok(Math.abs(road.right - 0.8) < 0.02 && Math.abs(road.top - 0.15) < 0.03, JSON.stringify(road));
    assert.match(await lab.text(".reading"), /t = 12.0*\s*bar 1.5000/);

    const [drawn, text] = [await lab.picture(), await lab.root.locator("textarea").inputValue()];
    await lab.enter("text", text.replace(/x2 = table\(t,\s+0, [\d.]+/, "x2 = table(t, 0, 0"));
    assert.equal(await lab.state(), "ready");
    assert.notEqual(await lab.picture(), drawn);
  }));
