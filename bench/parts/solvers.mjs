// Slopewise from model text, beside other solvers with right sides written for them.
import { PROBLEMS } from "../page/problems.js";
import { figures, geometricMean, table, times, verdict } from "../report.mjs";
import { call } from "../site.mjs";

const PEERS = ["diffsol", "ode45-cash-karp", "odex", "mathjs"];

export async function measure(site, { problem: wanted = "" }) {
  const rows = [];
  for (const { name, index } of PROBLEMS.filter((problem) => problem.name.includes(wanted))) {
    console.error(`  ${name}`);
    // A page for each problem, so that the peers' code is optimised for that right side alone.
    await site.visit("about.html", {}, async (page) => rows.push(...(await call(page, "contest", "contest", index))));
  }
  return rows;
}

/** A solver's best result comes first. */
const resultOf = (row, name) => row.results.find(({ solver }) => solver === name);
const ourTime = (row) => resultOf(row, "Slopewise").ms;
const lead = (row, peers) => Math.min(...peers.map((name) => resultOf(row, name).ms ?? Infinity)) / ourTime(row);
const closureTime = (row) =>
  row.results.find(({ solver, method }) => solver === "Rust closure" && method === resultOf(row, "Slopewise").method).ms;
const overClosure = (row) => ourTime(row) / closureTime(row);
const label = (row) => [row.problem, row.goal.toExponential()];

function cell(row, name) {
  const { failure, ms, method } = resultOf(row, name);
  return failure ?? (["Slopewise", "diffsol"].includes(name) ? `${figures(ms)} (${method})` : figures(ms));
}

function comparison(rows, rivals, heading) {
  const names = ["Slopewise", ...PEERS];
  const lines = rows.map((row) => [...label(row), ...names.map((name) => cell(row, name)), times(lead(row, rivals))]);
  return table(["Problem", "Error", ...names, heading], lines);
}

/** Where an explicit method wins a stiff problem, the row again without such methods. */
function implicitOnly(row) {
  const isRival = ({ solver }) => ["Slopewise", "diffsol"].includes(solver);
  const results = row.results.filter((result) => !isRival(result) || result.implicit);
  if (["Slopewise", "diffsol"].every((name) => resultOf(row, name).implicit)) return [];
  const barred = results.map((result) => (isRival(result) ? result : { solver: result.solver, failure: "" }));
  return [{ ...row, problem: `${row.problem}, implicit methods only`, results: barred }];
}

export function report(rows) {
  const [gentle, stiff] = [false, true].map((kind) => rows.filter((row) => row.stiff === kind));
  const leads = gentle.map((row) => lead(row, PEERS));
  const [mean, least] = [geometricMean(leads), Math.min(...leads)];
  const stiffMean = geometricMean(stiff.map((row) => lead(row, ["diffsol"])));
  const [overhead, worst] = [geometricMean(rows.map(overClosure)), Math.max(...rows.map(overClosure))];
  const costs = rows.map((row) => [
    ...label(row),
    ...[ourTime(row), closureTime(row)].map((ms) => figures(ms)),
    times(overClosure(row)),
    figures(row.firstCallMs, 2),
  ]);
  return {
    tables: [
      comparison(gentle, PEERS, "Lead over the fastest"),
      comparison([...stiff, ...stiff.flatMap(implicitOnly)], ["diffsol"], "Lead over diffsol"),
      table(["Problem", "Error", "Model text", "Rust closure", "Ratio", "First call, with compiling"], costs),
    ],
    // The targets are for whole sets.
    verdicts: new Set(rows.map((row) => row.problem)).size < PROBLEMS.length ? [] : [
      verdict("Non-stiff set, against the fastest peer", "2× faster", times(mean), mean >= 2),
      verdict("The least of those leads", "0.8×", times(least), least >= 0.8),
      verdict("Stiff set, against diffsol", "2.5× faster", times(stiffMean), stiffMean >= 2.5),
      verdict("Against a Rust closure", "At most 1.2× its time", `${times(overhead)}; at worst ${times(worst)}`, overhead <= 1.2),
    ],
  };
}
