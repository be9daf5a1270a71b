// What the branches of equilibria of a planar model cost, in default runs of it. The site has no entry point for them alone,
// so both are timed natively.
import { execFileSync } from "node:child_process";
import { figures, table, times, verdict } from "../report.mjs";

const MOST_RUNS = 50;

export function measure() {
  const command = ["bench", "--quiet", "--package", "study", "--bench", "branches"];
  const lines = execFileSync("cargo", command, { encoding: "utf8" }).trim().split("\n");
  return lines.map((line) => {
    const [title, ...microseconds] = line.split("\t");
    const [branchesMs, runMs, shortRunMs] = microseconds.map((value) => Number(value) / 1000);
    return { title, branchesMs, runMs, shortRunMs };
  });
}

export function report(rows) {
  const cost = ({ branchesMs, runMs }) => branchesMs / runMs;
  const line = (row) => [row.title, figures(row.branchesMs), figures(row.runMs), times(cost(row)), times(row.branchesMs / row.shortRunMs)];
  const worst = Math.max(...rows.map(cost));
  return {
    tables: [table(["Model", "Branches, ms", "Run, ms", "Cost", "Against a run over 0..10"], rows.map(line))],
    verdicts: [verdict("The branches of a planar model", `At most ${MOST_RUNS} default runs`, `${times(worst)} at worst of ${rows.length}`, worst <= MOST_RUNS)],
  };
}
