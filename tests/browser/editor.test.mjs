// The editor: fixes, undo and redo, and sliders that write into the text.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();

test("fixes, sliders and Reset are undone and redone by key and by button", () =>
  visit("playground.html", {}, async (page) => {
    const lab = await openLab(page, "playground");
    const editor = lab.root.getByRole("textbox", { name: "Equations" });
    await lab.enter("text", "y' = -k y");
    assert.equal(await lab.text(".sheet mark"), "k");
    await lab.root.getByRole("button", { name: "Add a slider for k" }).press("Enter");
    assert.ok(await editor.evaluate((field) => field === document.activeElement));
    await lab.press("Add y(0) = 1");
    await lab.slide("set:y(0)", 0.5);
    const mended = "k = 1 in 0..2\ny' = -k y\ny(0) = 0.5";
    assert.deepEqual([await editor.inputValue(), await lab.state()], [mended, "ready"]);
    assert.equal(await lab.text(".sheet .ink-green"), "k k");

    await lab.press("Reset");
    await lab.press("Undo");
    assert.equal(await editor.inputValue(), mended);
    for (let step = 0; step < 3; step++) await editor.press("Control+z");
    assert.equal(await editor.inputValue(), "y' = -k y");
    await editor.press("Control+Shift+z");
    await editor.press("Control+y");
    await lab.press("Redo");
    assert.equal(await editor.inputValue(), mended);
  }));

test("undo takes back a word, and leaves the caret where it was typed", () =>
  visit("playground.html", {}, async (page) => {
    const lab = await openLab(page, "playground");
    const editor = lab.root.getByRole("textbox", { name: "Equations" });
    await lab.enter("text", "y' = 1\ny(0) = 0");
    await editor.evaluate((field) => field.setSelectionRange(6, 6));
    await page.keyboard.type(" + sint");
    await page.keyboard.press("Control+z");
    await page.keyboard.type("t");
    assert.equal(await editor.inputValue(), "y' = 1 +t\ny(0) = 0");
  }));
