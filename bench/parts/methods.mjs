// What typing a method costs: each built-in tableau against its own text, and against that text slightly changed.
import { figures, table, times, verdict } from "../report.mjs";
import { call } from "../site.mjs";

const MOST_COST = 1.2;
const NAMES = ["euler", "heun", "midpoint", "rk4", "backward-euler", "trapezoid", "rkf45", "dopri5", "dop853", "radau5"];

/** The block that "Edit this method" writes. */
async function blockOf(page, name) {
  await page.selectOption('select[name="method:0"]', name);
  await page.click(`[data-press="edit-method ${name}"]`);
  const editor = page.locator('textarea[name="text"]');
  await page.waitForSelector(`[data-state="ready"] [data-method="my-${name}"]`, { state: "attached" });
  const block = (await editor.inputValue()).match(/^method [^]*^end$/m)[0];
  await page.click('[data-press="undo"]');
  return block;
}

export async function measure(site) {
  const rows = [];
  await site.visit("playground.html", {}, async (page) => {
    await page.waitForSelector('[data-state="ready"]');
    await page.locator('[data-press="set dial:show-theory 1"]').dispatchEvent("click");
    for (const name of NAMES) rows.push({ name, ...(await call(page, "methods", "cost", { name, block: await blockOf(page, name) })) });
  });
  return rows;
}

export function report(rows) {
  const [typed, changed] = ["typedMs", "changedMs"].map((key) => rows.map((row) => row[key] / row.builtInMs));
  const line = (row, index) => [row.name, figures(row.builtInMs), times(typed[index]), times(changed[index]), row.gap.toExponential(0)];
  const worst = Math.max(...typed);
  return {
    tables: [table(["Method", "Built in, ms", "Typed", "Typed and changed", "Difference in value"], rows.map(line))],
    verdicts: [verdict("A built-in tableau, typed as text", `At most ${MOST_COST}× the built-in's time`, `${times(worst)} at worst`, worst <= MOST_COST)],
  };
}
