// What holds of labs in general: bad input, long runs, sharpness, themes and motion.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();
const ENDLESS = "x'' = -sin(x); x(0) = 1; x'(0) = 0; t in 0..1e9";

test("a typo is marked in place, the last plot stays dimmed, and one click mends it", () =>
  visit("playground.html", {}, async (page) => {
    const lab = await openLab(page, "playground");
    await lab.enter("text", "y' = sin(y)\ny(0) = 1");
    assert.match(await lab.text(".echo"), /sin/);
    const good = await lab.picture();
    const editor = lab.root.locator("textarea");
    await editor.evaluate((area) => area.setSelectionRange(8, 8));
    await page.keyboard.type("n");
    assert.equal(await lab.state(), "error");
    assert.equal(await lab.text("mark"), "sinn");
    assert.equal(await editor.evaluate((area) => area.selectionStart), 9, "the caret stays put");
    assert.equal(await lab.picture(), good);
    await page.waitForFunction(() => Number(getComputedStyle(document.querySelector(".panel")).opacity) < 0.5);
    await lab.root.locator(".mistakes button").first().click();
    await lab.settled();
    assert.deepEqual([await lab.state(), await editor.inputValue()], ["ready", "y' = sin(y)\ny(0) = 1"]);
  }));

test("each bad step gets a sentence and keeps what was typed", () =>
  visit("stiffness.html", {}, async (page) => {
    const lab = await openLab(page, "blow-up");
    for (const [text, sentence] of [["0", /never moves/], ["-1", /greater than 0/], ["", /empty/], ["1e6", /longer than the whole span/]]) {
      await lab.enter("step", text);
      assert.match(await lab.notes(), sentence);
      assert.equal(await lab.root.locator('[name="step"]').inputValue(), text);
    }
    await lab.enter("text", "y' = -1000y; y(0) = 1; t in 0..100");
    await lab.enter("step", "0.1");
    assert.match(await lab.text(".lab-notes .failure"), /0\.002/);
  }));

test("a run too long for the frame comes back from the worker", () =>
  visit("runge-kutta.html", {}, async (page) => {
    const lab = await openLab(page, "error-table");
    await lab.root.locator('[name="step"]').fill("0.00001");
    assert.equal(await lab.state(), "running");
    await lab.settled();
    assert.match(await lab.text("tfoot td"), /^200,000 800,000 2 /);
  }));

test("a worker that cannot start is reported, and the lab goes on", () => {
  const prepare = (page) => page.context().route("**/worker.*.js", (route) => route.abort());
  return visit("playground.html", { prepare, expectedErrors: /ERR_FAILED/ }, async (page) => {
    const lab = await openLab(page, "playground");
    await lab.enter("text", ENDLESS);
    assert.match(await lab.notes(), /worker/);
    await lab.press("Reset");
    assert.equal(await lab.state(), "ready");
  });
});

test("what is typed before the wasm arrives is kept and solved", () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const prepare = (page) => page.route("**/*.wasm", (route) => held.then(() => route.continue()));
  return visit("playground.html", { prepare }, async (page) => {
    await page.locator("textarea").fill("y' = 3; y(0) = 0");
    release();
    const lab = await openLab(page, "playground");
    await lab.press("Values");
    assert.match(await lab.text("tbody tr:last-child"), /30\.0000/);
  });
});

for (const deviceScaleFactor of [1, 1.5, 3]) {
  test(`a canvas has a pixel for each of the screen's at a ratio of ${deviceScaleFactor}`, () =>
    visit("stiffness.html", { deviceScaleFactor }, async (page) => {
      const lab = await openLab(page, "test-equation");
      const [pixels, size] = await lab.canvas(0).evaluate((canvas) => [canvas.width, canvas.getBoundingClientRect().width]);
      assert.equal(pixels, Math.round(size * deviceScaleFactor));
      assert.ok((await lab.ink(0, "vermilion")).right > 0.95, "the drawing fills it");
    }));
}

test("plots follow the theme", () =>
  visit("stiffness.html", { colorScheme: "light" }, async (page) => {
    const lab = await openLab(page, "test-equation");
    const light = await lab.picture();
    await page.emulateMedia({ colorScheme: "dark" });
    await page.waitForFunction((old) => document.querySelector("canvas").toDataURL() !== old, light);
    assert.ok((await lab.ink(0, "vermilion")).count > 200);
  }));

test("the home page moves by itself, but not off screen or against the reader's wish", async () => {
  const moves = async (page) => {
    const before = await page.locator(".reading").textContent();
    await page.waitForTimeout(400);
    return before !== (await page.locator(".reading").textContent());
  };
  await visit("index.html", {}, async (page) => {
    await openLab(page, "hero");
    assert.ok(await moves(page));
    await page.locator("body > footer").scrollIntoViewIfNeeded();
    await page.waitForTimeout(200);
    assert.ok(!(await moves(page)));
  });
  await visit("index.html", { reducedMotion: "reduce" }, async (page) => {
    await openLab(page, "hero");
    assert.ok(!(await moves(page)));
  });
});

test("window.slopewise.solve answers on a page with no lab, in place or in a worker", () =>
  visit("about.html", {}, async (page) => {
    const solve = (text, options) => page.evaluate(([model, given]) => window.slopewise.solve(model, given), [text, options]);
    const model = "k = 1; y' = t - k y; y(0) = 1; t in 0..2";
    const euler = await solve(model, { method: "euler", step: 0.2, at: [1] });
    assert.deepEqual([euler.columns, euler.stats.steps, euler.outcome.kind], [["t", "y"], 10, "finished"]);
    assert.ok(Math.abs(euler.rows[0][1] - 0.65536) < 1e-12);
    const long = await solve(model, { method: "rk4", step: 4e-6, at: [2], set: { k: 0 } });
    assert.ok(long.stats.steps === 500_000 && Math.abs(long.rows[0][1] - 3) < 1e-9);
    // So many rows are more than the page has time for, however fast the run.
    const [hired, many] = await Promise.all([
      page.waitForEvent("worker"),
      page.evaluate(async () => {
        const { rows } = await window.slopewise.solve("y' = 1; y(0) = 0; z = 1/t; t in 0..1", { method: "euler", step: 2 ** -17 });
        return [rows.length, rows[0], rows.at(-1)];
      }),
    ]);
    assert.ok(hired);
    assert.deepEqual(many, [2 ** 17 + 1, [0, 0, null], [1, 1, 1]]);
    assert.equal((await solve("y' = rate; y(0) = 1")).errors[0].column, 6);
    for (const options of [{ step: NaN }, { step: 0 }, { method: "magic" }]) assert.ok((await solve(model, options)).errors);
  }));
