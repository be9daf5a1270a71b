import assert from "node:assert/strict";
import { test } from "node:test";
import { settledLab, useSite } from "./harness.mjs";
import { openQuestion } from "./question.mjs";

const visit = useSite();
const PAGE = "stiffness.html";

/** The first prediction of the page that is chosen, and holds back both a lab and an answer. */
async function parts(page) {
  const id = await page.evaluate(() => {
    const holds = (name) => ["[data-lab]", ".callout"].every((part) => document.querySelector(`${part}[data-follows="${name}"]`));
    return [...document.querySelectorAll("[data-prediction]:has(input)")].map((each) => each.dataset.prediction).find(holds);
  });
  const [lab, answer] = ["[data-lab]", ".callout"].map((part) => page.locator(`${part}[data-follows="${id}"]`).first());
  const verdict = lab.locator(".lab-notes > *, .panel-text").first();
  const shown = async () => [await verdict.isVisible(), await answer.locator("> :not(.awaiting)").first().isVisible()];
  return { prediction: page.locator(`[data-prediction="${id}"]`), lab, answer, shown };
}

test("the verdict and the answer wait for a prediction, which a reload and a second tab remember", () =>
  visit(PAGE, { predicts: true }, async (page) => {
    const { prediction, lab, shown } = await parts(page);
    await settledLab(page, await lab.getAttribute("data-lab"));
    const other = await page.context().newPage();
    await other.goto(page.url());
    await prediction.getByRole("button", { name: "Commit" }).click();
    assert.deepEqual(await shown(), [false, false]);
    await prediction.getByRole("radio").nth(1).check();
    await prediction.getByRole("button", { name: "Commit" }).press("Enter");
    assert.deepEqual(await shown(), [true, true]);
    await other.locator('[data-prediction][data-state="made"]').waitFor();
    await page.reload();
    assert.deepEqual([...(await shown()), await prediction.getByRole("radio").nth(1).isChecked()], [true, true, true]);
    await prediction.getByRole("button", { name: "Predict again" }).click();
    assert.deepEqual(await shown(), [false, false]);
  }));

test("a prediction can be skipped, and hides nothing in print or from a link to its lab", () =>
  visit(PAGE, { predicts: true }, async (page) => {
    const { prediction, lab, answer, shown } = await parts(page);
    await page.emulateMedia({ media: "print" });
    assert.deepEqual(await shown(), [true, true]);
    await page.emulateMedia({ media: "screen" });
    await answer.getByRole("button", { name: "Skip it" }).click();
    assert.deepEqual(await shown(), [true, true]);
    await prediction.getByRole("button", { name: "Predict again" }).click();
    await page.goto(`${page.url()}#${await lab.getAttribute("id")}`);
    await prediction.and(page.locator('[data-state="skipped"]')).waitFor();
    assert.deepEqual(await shown(), [true, true]);
  }));

test("without JavaScript the lesson reads in full", () =>
  visit(PAGE, { predicts: true, javaScriptEnabled: false }, async (page) => {
    assert.deepEqual(await (await parts(page)).shown(), [true, true]);
  }));

test("the contents list a missed question until another variant is right at the first try", () =>
  visit("index.html", {}, async (contents) => {
    const [list, page] = [contents.locator(".revise"), await contents.context().newPage()];
    assert.ok(!(await list.isVisible()));
    await page.goto(new URL("euler.html", contents.url()).href);
    const question = await openQuestion(page, "by-hand");
    await question.answer(false);
    await question.answer(true);
    await list.waitFor();
    assert.equal(await list.getByRole("link").getAttribute("href"), "euler.html#question-by-hand");
    await question.press("Try another");
    await question.answer(true, 1);
    await list.waitFor({ state: "hidden" });
  }));
