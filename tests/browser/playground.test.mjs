// The playground as a student uses it, each time from an empty editor.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();

/** Runs `act(lab, section, page)` with the model typed in. */
const withModel = (model, act) =>
  visit("playground.html", {}, async (page) => {
    const lab = await openLab(page, "playground");
    await lab.enter("text", "");
    await lab.enter("text", model);
    await act(lab, (name) => lab.root.locator(`section[data-key="${name}"]`), page);
  });

const rows = (section) =>
  section.locator("tbody tr").evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));

const picture = (section) => section.locator("canvas").first().evaluate((canvas) => canvas.toDataURL());

/** Moves the pointer to shares of a section's first canvas. */
async function pointAt(section, across, down) {
  const canvas = section.locator("canvas").first();
  await canvas.scrollIntoViewIfNeeded();
  const box = await canvas.boundingBox();
  await section.page().mouse.move(box.x + across * box.width, box.y + down * box.height, { steps: 2 });
}

async function dragAcross(section, from, to) {
  await pointAt(section, from, 0.5);
  await section.page().mouse.down();
  await pointAt(section, to, 0.5);
  await section.page().mouse.up();
}

test("the equilibria of competing species are found and classified", () =>
  withModel("x' = x (3 - x - 2y)\ny' = y (2 - x - y)\nx(0) = 0.5; y(0) = 0.4", async (_, section) => {
    const found = (await rows(section("equilibria"))).map(([x, y, , kind]) => `${x},${y} ${kind}`);
    assert.deepEqual(found.sort(), ["0,0 unstable node", "0,2 stable node", "1,1 saddle", "3,0 stable node"]);
  }));

test("a matrix is echoed, has its portrait, and is written out as a system", () =>
  withModel("k = 2\nx' = [0 1; -k -3] x\nx(0) = [1, 0]", async (lab, section) => {
    assert.equal(await lab.root.locator(".echo mtable").first().locator("mtd").count(), 4);
    const kinds = async () => (await rows(section("equilibria"))).flat().filter((cell) => /node|saddle/.test(cell));
    assert.deepEqual(await kinds(), ["stable node"]);
    await lab.enter("set:k", "-2");
    assert.deepEqual(await kinds(), ["saddle"]);
    await lab.press("First-order system");
    const written = await section("first-order").locator("dd math").allTextContents();
    assert.equal(written[1].replaceAll("\u2062", ""), "x2′=−kx1−3x2");
  }));

test("RK4's order is measured on a typed equation, against a reference that is named", () =>
  withModel("y' = sin(t y)\ny(0) = 1\nt in 0..2", async (lab, section) => {
    await lab.enter("method:0", "rk4");
    await lab.press("Order");
    const words = await section("order").textContent();
    assert.ok(Math.abs(Number(words.match(/RK4 has measured order (\d\.\d+)/)[1]) - 4) < 0.15, words);
    assert.match(words, /the reference is a run at tolerance/);
  }));

test("two parameters are recovered from noisy points, pasted or loaded, and adopted", () =>
  withModel("r = 1 in 0..2\nK = 20 in 1..100\nP' = r P (1 - P/K)\nP(0) = 2", async (lab, section) => {
    const noisy = (t) => 50 / (1 + 24 * Math.exp(-0.7 * t)) + 0.5 * Math.sin(1000 * t * t);
    const lines = Array.from({ length: 21 }, (_, index) => `${index / 2};${noisy(index / 2).toFixed(2)}`);
    const assertRecovered = async () => {
      const fitted = await rows(section("fit"));
      for (const [index, truth] of [0.7, 50].entries()) {
        const [value, error] = fitted[index].slice(1).map(Number);
        assert.ok(Math.abs(value - truth) < 3 * error && error < 0.01 * truth, String(fitted));
      }
    };
    await lab.press("Fit to data");
    await lab.enter("table", ["t;P", ...lines].join("\n"));
    await assertRecovered();

    const saved = ["\ufeffTime;P (mg)", ...lines, "11;n/a"].join("\r\n").replaceAll(".", ",");
    const file = { name: "yeast.csv", mimeType: "text/csv", buffer: Buffer.from(saved, "utf16le") };
    await section("fit").locator("[data-file]").setInputFiles(file);
    await section("fit").getByText("Left out: line 23").waitFor();
    await lab.settled();
    await assertRecovered();
    await lab.press("Move the sliders to the fit");
    assert.match(await lab.root.locator('[name="text"]').inputValue(), /^r = 0\.(69|70)\d* in/);
  }));

test("pointing reads values, and panning and zooming change them", () =>
  withModel("y' = 2\ny(0) = 0\nt in 0..100", async (lab, section, page) => {
    const plot = section("time");
    const timeAt = async (across) => {
      await lab.settled();
      await pointAt(plot, across, 0.3);
      return Number((await plot.locator(".probe").textContent()).match(/= ([\d.]+)/)[1]);
    };
    const stretch = async () => (await timeAt(0.7)) - (await timeAt(0.5));
    const [opening, whole] = [await picture(plot), await stretch()];
    assert.ok(whole > 19 && whole < 25, String(whole));

    await plot.getByRole("button", { name: "Zoom in" }).click();
    assert.ok(Math.abs((await stretch()) - whole / 2) < 1.5);
    const middle = await timeAt(0.5);
    await dragAcross(plot, 0.7, 0.5);
    assert.ok(Math.abs((await timeAt(0.5)) - middle - whole / 2) < 1.5);

    await page.keyboard.down("Control");
    await page.mouse.wheel(0, 100);
    await page.keyboard.up("Control");
    assert.ok((await stretch()) > 0.55 * whole);
    await lab.press("Fit the window to the solution");
    assert.equal(await picture(plot), opening);
  }));

test("dragging turns the path in space, and Lorenz shows its horizon", () =>
  withModel("x' = 10 (y - x); y' = x (28 - z) - y; z' = x y - 8z/3\nx(0) = y(0) = z(0) = 1; t in 0..50", async (lab, section) => {
    const before = await picture(section("space"));
    await dragAcross(section("space"), 0.4, 0.6);
    await lab.settled();
    assert.ok(Number(await lab.root.locator('[name="dial:turn"]').inputValue()) > -10);
    assert.notEqual(await picture(section("space")), before);
    await lab.press("Can I trust this?");
    assert.match(await section("trust").textContent(), /Values after t = [23]\d.* looks like chaos/u);
  }));

test("a model that would run for ever shows progress, can be cancelled, and gives way to the next edit", () =>
  withModel("", async (lab, section, page) => {
    const endless = "x'' = -sin(x); x(0) = 1; x'(0) = 0; t in 0..1e9";
    const editor = lab.root.locator('[name="text"]');
    await editor.fill(endless);
    assert.equal(await lab.state(), "running");
    await page.waitForFunction(() => document.querySelector("progress").value > 0);
    await lab.press("Cancel");
    assert.match(await lab.text(".lab-notes"), /cancelled/);

    await editor.fill(`${endless} `);
    assert.equal(await lab.state(), "running");
    await lab.enter("text", "y' = 2; y(0) = 0");
    await lab.press("Values");
    assert.equal(await lab.state(), "ready");
    assert.equal((await rows(section("values"))).at(-1)[1], "20.00000");
  }));

test("a heavy answer is painted in parts, to the picture that printing paints at once", () =>
  withModel("x' = 10(y - x); y' = x(28 - z) - y; z' = x y - 8z/3\nx(0) = y(0) = z(0) = 1\nt in 0..1000", async (lab, _, page) => {
    const isPaintingAfter = (name) =>
      lab.root.evaluate((root, type) => dispatchEvent(new Event(type)) && root.hasAttribute("data-painting"), name);
    for (const path of [1, 2]) assert.ok((await lab.ink(path, "blue")).count > 5000);
    assert.equal(await isPaintingAfter("resize"), false);
    assert.equal(await isPaintingAfter("themechange"), true);
    await lab.settled();

    const [before, printed] = await page.evaluate(() => {
      const pictures = () => [...document.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL());
      return [pictures(), dispatchEvent(new Event("beforeprint")) && pictures()];
    });
    assert.ok(before.length > 0 && before.every((pixels, index) => pixels === printed[index]));
  }));

test("a drag along a bifurcation diagram, with no initial values, redraws the portrait and finds a cycle", () =>
  withModel("B = 1 in 0.5..3\nx' = 1 + x^2 y - (B + 1) x\ny' = B x - x^2 y", async (lab, section, page) => {
    await lab.press("Bifurcation diagram");
    assert.match(await section("bifurcation").textContent(), /supercritical Hopf point at B = 2\./);
    const before = await picture(section("phase"));
    const handle = section("bifurcation").locator(".handle");
    await handle.hover();
    await page.mouse.down();
    await pointAt(section("bifurcation"), 0.9, 0.5);
    await page.mouse.up();
    await lab.settled();
    assert.match(await section("bifurcation").textContent(), /1 unstable equilibrium, and 1 stable cycle/);
    assert.notEqual(await picture(section("phase")), before);
  }));
