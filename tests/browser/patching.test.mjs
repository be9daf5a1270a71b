// A lab writes and paints only what has changed, and ends up just as if it had done everything afresh.
import assert from "node:assert/strict";
import { test } from "node:test";
import { settledLab, useSite } from "./harness.mjs";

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
