// Checked questions, and the progress that is kept of them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { SCOPE, useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";
import { openQuestion } from "./question.mjs";

const visit = useSite();
const KEY = "slopewise.question/runge-kutta/next-error";

test("a formula is read back before it is marked, and Enter checks it", () =>
  visit("runge-kutta.html", {}, async (page) => {
    const { root } = await openQuestion(page, "heun-factor");
    await root.locator("input").pressSequentially("1 + z + 1/2z^2");
    assert.match(await root.locator(".reading-back").textContent(), /ambiguous/);
    await page.keyboard.press("Enter");
    assert.equal(await root.getAttribute("data-state"), "unread");
    await root.locator("input").fill("(1 + (1 + z)²)/2");
    assert.equal(await root.locator(".reading-back mfrac").count(), 1);
    await page.keyboard.press("Enter");
    assert.equal(await root.getAttribute("data-state"), "right");
  }));

test("a method is typed on several lines, read back, judged and kept", () =>
  visit("own-method.html", {}, async (page) => {
    const { root, check } = await openQuestion(page, "two-stage");
    const text = "\n0 |\n3/4 | 3/4\n| 1/2";
    await root.locator("textarea").pressSequentially(text);
    assert.equal(await root.getAttribute("data-state"), "ready");
    assert.match(await root.locator(".reading-back").textContent(), /Line 4: The tableau is ragged/);
    assert.equal(await check(), "unread");
    await page.reload();
    await openQuestion(page, "two-stage");
    assert.equal(await root.locator("textarea").inputValue(), text);
    await root.locator("textarea").fill(`${text} 1/2`);
    assert.equal(await root.locator(".reading-back .tableau").count(), 1);
    await page.keyboard.press("Control+Enter");
    assert.match(await root.getByRole("status").textContent(), /Not yet.*off by 1\/8/);
    await root.locator("textarea").fill("k1 = f(t, y)\nk2 = f(t + 3h/4, y + 3h k1/4)\ny[n+1] = y + h (k1 + 2k2)/3");
    assert.equal(await check(), "right");
  }));

test("a goal is met in its lab", () =>
  visit("runge-kutta.html", {}, async (page) => {
    const [lab, goal] = [await openLab(page, "error-table"), await openQuestion(page, "seven-places")];
    await goal.root.locator("input").fill("0.02");
    assert.equal(await goal.check(), "wrong");
    await goal.root.locator("input").fill("0.067");
    assert.equal(await goal.check(), "unread");
    await lab.enter("step", "0.066");
    assert.equal(await goal.check(), "right");
  }));

test("work in two tabs is all kept, shown in the contents, and there to continue", () =>
  visit("runge-kutta.html", {}, async (page) => {
    const other = await page.context().newPage();
    await other.goto(page.url());
    const [here, there] = [await openQuestion(page, "next-error"), await openQuestion(other, "read-the-order")];
    await here.answer(true);
    await there.answer(true);
    await other.close();
    await page.reload();
    const again = await openQuestion(page, "next-error");
    assert.equal(await again.root.locator("input").inputValue(), "20");
    assert.equal(await again.root.locator(".solved").count(), 1);

    await page.locator("#what-accuracy-costs").evaluate((heading) => heading.scrollIntoView());
    await page.waitForFunction((key) => localStorage.getItem(key).includes("what-accuracy-costs"), `${SCOPE}slopewise.place`);
    await page.goto(new URL("index.html", page.url()).href);
    await page.getByText("2 of 6 solved").waitFor();
    await page.getByRole("link", { name: "Continue where you left off: Runge–Kutta" }).click();
    assert.match(page.url(), /runge-kutta.html#what-accuracy-costs$/);
  }));

test("progress in the first format is read", () => {
  const fixture = JSON.parse(readFileSync("crates/course/fixtures/progress-1.json", "utf8"));
  const prepare = (page) => page.addInitScript((saved) => Object.assign(localStorage, saved), fixture);
  return visit("index.html", { prepare }, (page) => page.locator('.resume a[href="stiffness.html#two-time-scales"]').waitFor());
});

test("progress goes to another device in a file, and adds to what is there", async () => {
  let file;
  await visit("runge-kutta.html", {}, async (page) => {
    await (await openQuestion(page, "next-error")).answer(true);
    await page.goto(new URL("index.html", page.url()).href);
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Export progress").click()]);
    file = { name: download.suggestedFilename(), mimeType: "application/json", buffer: readFileSync(await download.path()) };
  });
  await visit("runge-kutta.html", {}, async (page) => {
    await (await openQuestion(page, "read-the-order")).answer(true);
    await page.goto(new URL("index.html", page.url()).href);
    for (const [buffer, words, solved] of [
      [file.buffer.subarray(0, 60), /not imported: it is damaged/, 1],
      [Buffer.alloc(2_000_001, " "), /larger than the limit of 2 MB/, 1],
      [file.buffer, /1 newly solved/, 2],
    ]) {
      await page.locator(".transfer input:enabled").setInputFiles({ ...file, buffer });
      await page.getByRole("status").filter({ hasText: words }).waitFor();
      assert.equal(await page.locator('[data-lesson="runge-kutta"] .tally').textContent(), `${solved} of 6 solved`);
    }
  });
});

test("an import in another tab appears in an open lesson, and Check keeps it", () =>
  visit("runge-kutta.html", {}, async (page) => {
    const question = await openQuestion(page, "next-error");
    const contents = await page.context().newPage();
    await contents.goto(new URL("index.html", page.url()).href);
    await contents.locator(".transfer input:enabled").setInputFiles("crates/course/fixtures/progress-file-1.json");
    await question.root.locator(".solved").waitFor();
    assert.equal(await question.check(), "right");
    await page.reload();
    assert.equal(await (await openQuestion(page, "next-error")).root.locator("input").inputValue(), "20");
  }));

test("working outlasts Try another, and an answer after the solution is told apart", () =>
  visit("runge-kutta.html", {}, async (page) => {
    let question = await openQuestion(page, "next-error");
    await question.root.locator("input").fill("error ≈ 2e-5");
    await question.press("Solution");
    await question.press("Try another");
    await page.reload();
    question = await openQuestion(page, "next-error");
    for (let turn = 1; turn < question.variants.length; turn++) await question.press("Try another");
    assert.equal(await question.root.locator("input").inputValue(), "error ≈ 2e-5");
    assert.equal(await question.check(), "right");
    assert.equal(await question.root.locator(".standing").textContent(), "Solved after seeing the solution");
    await page.goto(new URL("index.html", page.url()).href);
    await page.getByText("0 of 6 solved, 1 more with the solution").waitFor();
  }));

test("a damaged record is left alone until the student sets it aside", () => {
  const prepare = (page) => page.addInitScript((key) => localStorage.setItem(key, "{broken"), KEY);
  return visit("runge-kutta.html", { prepare }, async (page) => {
    const question = await openQuestion(page, "next-error");
    const saved = () => page.evaluate(() => ({ ...localStorage }));
    assert.equal(await question.answer(true), "right");
    assert.equal((await saved())[KEY], "{broken");
    await question.press("Set it aside and save afresh");
    assert.equal((await saved())[`${SCOPE}${KEY}#damaged-1`], "{broken");
    assert.ok(JSON.parse((await saved())[SCOPE + KEY]).solved);
  });
});

const FAULTS = {
  "does not let": () =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("blocked", "SecurityError");
      },
    }),
  "is full": () => {
    for (let size = 1 << 23; size >= 1; size >>= 1) {
      try {
        localStorage.setItem(String(size), "x".repeat(size));
      } catch {
        // That piece did not fit; a smaller one may.
      }
    }
  },
};

for (const [words, fault] of Object.entries(FAULTS)) {
  test(`a lesson works, and says so, when the browser's storage ${words.replace("does not let", "is blocked")}`, () =>
    visit("runge-kutta.html", { prepare: (page) => page.addInitScript(fault) }, async (page) => {
      const question = await openQuestion(page, "next-error");
      assert.equal(await question.answer(true), "right");
      assert.match(await question.root.locator(".unsaved").textContent(), new RegExp(words));
    }));
}
