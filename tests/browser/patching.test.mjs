// A lab writes and paints only what has changed, and ends up just as if it had done everything afresh.
import assert from "node:assert/strict";
import { test } from "node:test";
import { settledLab, useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();

/** Sets the lab's first slider to each share of its range, in one frame or in one frame each. */
const slide = (lab, shares, isAtOnce) =>
  lab.evaluate(
    async (root, [places, atOnce]) => {
      const states = [];
      for (const share of places) {
        const slider = root.querySelector("[data-slide]");
        slider.value = Number(slider.min) + share * (slider.max - slider.min);
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        states.push(root.dataset.state);
        if (!atOnce) await new Promise(requestAnimationFrame);
      }
      return states;
    },
    [shares, isAtOnce],
  );

const shown = (lab) =>
  lab.evaluate((root) => ({
    markup: root.querySelector(".lab-body").innerHTML.replace(/<progress.*?>/, ""),
    pictures: [...root.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL()),
  }));

for (const [address, id] of [
  ["euler.html", "growth"],
  ["runge-kutta.html", "error-table"],
  ["phase-plane.html", "energy"],
]) {
  test(`${id} shows the same however a slider came to its place`, () =>
    visit(address, {}, async (page) => {
      const seen = [];
      for (const [shares, isAtOnce] of [[[0.3]], [[0.9, 0.05, 0.6, 0.6, 1, 0.3]], [[0.8, 0.1, 0.3], true]]) {
        await page.evaluate(() => (sessionStorage.clear(), localStorage.clear()));
        await page.reload();
        const lab = await settledLab(page, id);
        const first = await shown(lab);
        const states = await slide(lab, shares, isAtOnce);
        // Only the first input of a frame is answered in it.
        if (isAtOnce) assert.deepEqual(states.slice(1), ["running", "running"]);
        seen.push(await shown(await settledLab(page, id)));
        assert.notDeepEqual(seen.at(-1), first);
      }
      assert.deepEqual(seen.slice(1), [seen[0], seen[0]]);
    }));
}

/** Drags a lab's slider through these shares of its range, and tells how the lab stands in the frame of the last. */
const drag = (lab, name, shares) =>
  lab.evaluate(
    async (root, [key, places]) => {
      root.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
      for (const share of places) {
        await new Promise(requestAnimationFrame);
        const slider = root.querySelector(`[data-slide="${key}"]`);
        slider.value = Number(slider.min) + share * (slider.max - slider.min);
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        while (root.dataset.state === "running") await new Promise(requestAnimationFrame);
      }
      const [notes, rows] = [root.querySelector(".lab-notes"), [...root.querySelectorAll("tbody tr")]];
      return { notes: notes.textContent, isDim: getComputedStyle(notes).opacity < 1, rows: rows.map((row) => row.textContent) };
    },
    [name, shares],
  );

const whole = (lab) => lab.evaluate((root) => root.textContent.replace(root.querySelector(".announcer").textContent, ""));

for (const [address, id, viewport] of [
  ["euler.html", "tea", { width: 360, height: 300 }],
  ["springs.html", "three-masses", { width: 360, height: 300 }],
  ["playground.html", "playground", { width: 700, height: 400 }],
]) {
  test(`once a drag rests, with the pointer still down, ${id} is as if all had been written`, () =>
    visit(address, viewport ? { viewport } : {}, async (page) => {
      const seen = [];
      for (const isDragged of [false, true]) {
        await page.evaluate(() => (sessionStorage.clear(), localStorage.clear()));
        await page.reload();
        const lab = await settledLab(page, id);
        const name = await lab.locator("[data-slide]").first().getAttribute("data-slide");
        await (isDragged ? drag(lab, name, [0.2, 0.05, 0.7, 0.35, 0.3]) : slide(lab, [0.3]));
        await lab.and(page.locator(":not([data-dragging], [data-behind])")).waitFor();
        await lab.dispatchEvent("pointerup");
        await settledLab(page, id);
        seen.push([await shown(lab), await whole(lab)]);
      }
      assert.deepEqual(seen[1], seen[0]);
    }));
}

/** How a lab stands at the end of a drag of its first slider, and then at rest. */
async function movingAndResting(page, id) {
  const lab = await settledLab(page, id);
  const name = await lab.locator("[data-slide]").first().getAttribute("data-slide");
  const moving = await drag(lab, name, [0.1, 0.12, 0.14]);
  return [moving, await drag(await settledLab(page, id), name, [])];
}

test("in a drag, notes that wait are dimmed", () =>
  visit("euler.html", {}, async (page) => {
    const [moving, resting] = await movingAndResting(page, "growth");
    assert.notEqual(moving.notes, resting.notes);
    assert.deepEqual([moving.isDim, resting.isDim], [true, false]);
  }));

test("in a drag, the rows in view keep up and the others wait", () =>
  visit("playground.html", { viewport: { width: 1280, height: 2400 } }, async (page) => {
    const lab = await openLab(page, "playground");
    await lab.enter("text", "k = 1 in 0..2; y' = -k y; y(0) = 1; t in 0..1");
    await lab.enter("method:0", "rk4");
    await lab.press("Values");
    const [moving, resting] = await movingAndResting(page, "playground");
    assert.ok(resting.rows.length > 40, `${resting.rows.length} rows`);
    assert.deepEqual(moving.rows.slice(0, 12), resting.rows.slice(0, 12));
    assert.notEqual(moving.rows[39], resting.rows[39]);
  }));

test("a clock's reading goes back with Reset, though the markup is as it was before the clock ran", () =>
  visit("phase-plane.html", {}, async (page) => {
    const lab = await settledLab(page, "pendulum");
    const reading = () => lab.locator(".reading").innerText();
    const first = await reading();
    await lab.getByRole("button", { name: "Step forward" }).click();
    assert.notEqual(await reading(), first);
    await lab.getByRole("button", { name: "Reset" }).click();
    await settledLab(page, "pendulum");
    assert.equal(await reading(), first);
  }));
