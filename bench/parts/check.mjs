// What the check costs: each of the gallery's differential equations, solved with it and without.
import { median, quantile } from "../page/timing.js";
import { figures, table, times, verdict } from "../report.mjs";
import { call } from "../site.mjs";

const MOST_COST = 3;
const DEAREST_SHOWN = 8;

/** The equations in a link to the playground. */
function modelOf(address) {
  const lines = Buffer.from(address.split("#")[1].split(".")[2], "base64url").toString().split("\n");
  return lines.filter((line) => line.startsWith("model ")).map((line) => line.slice("model ".length)).join("\n");
}

export async function measure(site) {
  const rows = [];
  await site.visit("gallery.html", {}, async (page) => {
    const cards = await page.evaluate(() =>
      [...document.querySelectorAll("a > .card-title")].map((title) => [title.textContent, title.parentElement.href]),
    );
    for (const [title, address] of cards) {
      const cost = await call(page, "check", "cost", modelOf(address));
      if (cost) rows.push({ title, ...cost });
    }
  });
  if (rows.length === 0) throw new Error("No model of the gallery was checked.");
  return rows;
}

export function report(rows) {
  const ratio = ({ checkedMs, uncheckedMs }) => checkedMs / uncheckedMs;
  const [ratios, work] = [rows.map(ratio), rows.map(({ evaluations }) => evaluations)];
  const dearest = rows.toSorted((a, b) => ratio(b) - ratio(a)).slice(0, DEAREST_SHOWN);
  const line = (row) => [row.title, figures(row.uncheckedMs), figures(row.checkedMs), times(ratio(row)), row.digits];
  const measured =
    `${times(median(ratios))} at the median of ${rows.length}, and ${times(quantile(ratios, 0.9))} at the 90th percentile; ` +
    `${times(median(work))} in evaluations`;
  return {
    tables: [table(["Dearest to check", "Unchecked, ms", "Checked, ms", "Cost", "Digits"], dearest.map(line))],
    verdicts: [verdict("A checked run of the gallery's models", `At most ${MOST_COST}× an unchecked one`, measured, median(ratios) <= MOST_COST)],
  };
}
