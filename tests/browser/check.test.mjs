// The playground's check: when it runs, what it shows, and that nothing moves when it arrives.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();

const LORENZ = "x' = 10 (y - x); y' = x (28 - z) - y; z' = x y - 8z/3\nx(0) = y(0) = z(0) = 1; t in 0..60";
/** Well over the time for which the input must rest. */
const PAUSE = 700;

const withPlayground = (options, act) =>
  visit("playground.html", options, async (page) => act(await openLab(page, "playground"), page));

const mark = (lab) => lab.text(".check-mark");

test("a drag is unchecked even in its pauses, and the check follows its end", () =>
  withPlayground({}, async (lab, page) => {
    assert.match(await mark(lab), /^Checked to \d+ digits\.$/);
    await lab.root.locator("[data-slide]").first().hover();
    await page.mouse.down();
    const box = await lab.root.locator("[data-slide]").first().boundingBox();
    await page.mouse.move(box.x + 0.7 * box.width, box.y + box.height / 2, { steps: 4 });
    await page.waitForTimeout(PAUSE);
    assert.equal(await mark(lab), "Not yet checked.");
    await page.mouse.up();
    await lab.settled();
    assert.match(await mark(lab), /^Checked to/);
  }));

for (const [screen, options] of [["wide screen", {}], ["phone", { viewport: PHONE }]]) {
  test(`on a ${screen} a horizon arrives without moving the plot, and is there after a reload`, () =>
    withPlayground(options, async (lab, page) => {
      // Typed and measured in one task, so that the check cannot come between.
      const place = (root, text) => {
        const editor = root.querySelector('[name="text"]');
        if (text) Object.assign(editor, { value: text }).dispatchEvent(new Event("input", { bubbles: true }));
        const top = (selector) => root.querySelector(selector).getBoundingClientRect().top;
        return [root.querySelector(".check-mark").textContent, Math.round(top("canvas") - top(".bench-stage"))];
      };
      const [quick, before] = await lab.root.evaluate(place, LORENZ);
      await lab.settled();
      const [checked, after] = await lab.root.evaluate(place, "");
      assert.deepEqual([quick, after], ["Not yet checked.", before]);
      assert.match(checked, /until .*The rest is faint: chaos/u);
      const { right } = await lab.ink(0, "blue");
      assert.ok(0.3 < right && right < 0.8, `the firm curve ends at ${right}`);
      await lab.root.locator(".announcer", { hasText: "The rest is faint" }).waitFor({ state: "attached" });
      await page.reload();
      await lab.settled();
      assert.equal(await mark(lab), checked);
    }));
}

test("new input calls a long check off", () =>
  withPlayground({}, async (lab, page) => {
    const editor = lab.root.locator('[name="text"]');
    // The first check to go to a worker never reaches it, and so would last for ever.
    await lab.root.evaluate((root) => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (...message) {
        if (!root.hasAttribute("data-checking") || (window.held ?? this) !== this) return post.apply(this, message);
        window.held = Object.assign(this, { terminate: () => (window.isCalledOff = true) });
      };
    });
    await editor.fill(LORENZ.replace("0..60", "0..500"));
    await page.waitForFunction(() => window.held);
    assert.equal(await page.evaluate(() => window.isCalledOff), undefined);
    await editor.fill("y' = -y; y(0) = 1");
    await page.waitForFunction(() => window.isCalledOff);
    await lab.settled();
    assert.match(await mark(lab), /^Checked to \d+ digits\.$/);
  }));
