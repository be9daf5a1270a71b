// Check my answer, a question that asks for a general solution, and a figure to hand in.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { violations } from "./audit.mjs";
import { useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";
import { openQuestion } from "./question.mjs";

const visit = useSite();
const SPRING = "y'' + 4y = 0; y(0) = 1; y'(0) = 2";

test("an answer is judged as it is typed, and outlasts a reload and a link", () =>
  visit("playground.html", { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    let lab = await openLab(page, "playground");
    await lab.enter("text", "y'' + 4y = 0");
    await lab.press("Check my answer");
    const field = page.getByLabel("Your answer", { exact: true });
    await field.pressSequentially("y = A cos 2t");
    await page.getByText("one constant short").waitFor();
    await field.pressSequentially(" + B sin t");
    await page.getByText("This is not a solution.").waitFor();
    await lab.settled();
    assert.equal(await field.inputValue(), "y = A cos 2t + B sin t");
    assert.ok((await lab.ink(1, "blue")).count > 200, "the residual is drawn");
    assert.deepEqual(await violations(page), []);

    await lab.enter("answer", "y = A cos 2t + B sin 2t");
    await page.reload();
    lab = await openLab(page, "playground");
    assert.match(await lab.text(".solution-verdict"), /the general solution/);
    await lab.press("Copy link");
    await page.getByText("Copied.").waitFor();
    const address = await page.evaluate(() => navigator.clipboard.readText());
    await visit(`playground.html#${address.split("#")[1]}`, {}, async (fresh) => {
      assert.match(await (await openLab(fresh, "playground")).text(".solution-verdict"), /the general solution/);
    });
  }));

test("a question takes a general solution with any letter, and no particular one", () =>
  visit("linear.html", {}, async (page) => {
    const question = await openQuestion(page, "ramp");
    await question.root.locator("input").fill("2t - 1");
    assert.equal(await question.check(), "wrong");
    assert.match(await question.root.locator(".verdict").textContent(), /one constant short/);
    await question.root.locator("input").fill("i = Ke^(-2t) + 2t - 1");
    assert.equal(await question.check(), "right");
  }));

test("a saved figure bears the student's title and name, as text, and its method", () =>
  visit("playground.html", {}, async (page) => {
    const lab = await openLab(page, "playground");
    const save = async (name) => {
      const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name, exact: true }).click()]);
      return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
    };
    await lab.enter("text", SPRING);
    await lab.enter("method:0", "rk4");
    const plain = await save("Time plot as PNG");
    await lab.enter("title", "Sheet 3 </text><script>");
    await lab.enter("author", "A Student");
    const [svg, png] = [await save("Time plot as SVG"), await save("Time plot as PNG")];
    assert.deepEqual([plain.name, png.name], ["time-plot.png", "a-student-sheet-3-text-script-time-plot.png"]);
    const height = ({ bytes }) => bytes.readUInt32BE(20);
    assert.ok(height(png) > height(plain) + 80);
    const { words, strays } = await page.evaluate((text) => {
      const picture = new DOMParser().parseFromString(text, "image/svg+xml");
      return { words: picture.documentElement.textContent, strays: picture.querySelectorAll("script, parsererror").length };
    }, String(svg.bytes));
    assert.equal(strays, 0);
    for (const part of ["Sheet 3 </text><script>", "A Student", "+ 4y = 0", "h = 0.1"]) assert.ok(words.includes(part), part);
  }));
