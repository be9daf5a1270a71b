// A method of one's own, in the playground.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();
const MODEL = "y' = t^2 - y^2; y(0) = 1; t in 0..2";
const FAMILY = "a = 0.5 in 0.1..1\nmethod mine\n0 |\na | a\n| 1/4 3/4\nend";

test("a typed method is explained, follows its slider, and is still there after a reload", () =>
  visit("playground.html", {}, async (page) => {
    let lab = await openLab(page, "playground");
    await lab.enter("text", `${MODEL}\n${FAMILY}`);
    assert.match(await lab.text(".theory"), /1 in theory; 1\.0\d as measured/);
    await lab.enter("set:a", "2/3");
    assert.match(await lab.text(".theory"), /2 in theory; (2\.0|1\.9)\d as measured/);
    await page.reload();
    lab = await openLab(page, "playground");
    assert.equal(await lab.root.locator('[name="method:0"]').inputValue(), "mine");
    assert.match(await lab.text(".theory"), /2 in theory/);
  }));

test("a ready method and a copy of a built-in one are written into the text", () =>
  visit("playground.html", {}, async (page) => {
    const lab = await openLab(page, "playground");
    const text = () => lab.root.locator('textarea[name="text"]').inputValue();
    await lab.enter("text", MODEL);
    await lab.enter("method:0", "am3");
    assert.match(await text(), /method am3\n.*5f\[n\+1\]/);
    assert.match(await lab.text(".theory"), /C = −1\/24/);
    await lab.press("+ Compare");
    await lab.press("Edit this method");
    assert.match(await text(), /method my-euler\n/);
    assert.equal(await lab.text(".method-menu > select + span"), "my-euler am3 Euler");
  }));

test("kernels follow a coefficient through more values than they are kept for", () =>
  visit("playground.html", {}, async (page) => {
    const gaps = await page.evaluate(async (text) => {
      const found = [];
      for (let a = 0.01; a < 1; a += 0.01) {
        const { rows } = await window.slopewise.solve(text, { method: "mine", step: 0.5, set: { a } });
        found.push(Math.abs(rows.at(-1)[1] - (1.5 + 0.1875 * a) ** 2));
      }
      return found;
    }, `y' = y; y(0) = 1; t in 0..1\n${FAMILY}`);
    assert.ok(gaps.length > 90 && Math.max(...gaps) < 1e-14);
  }));
