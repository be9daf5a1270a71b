// Solves one problem again and again, for the profiler to watch.
import { PROBLEMS } from "./bench-problems.js";
import { race } from "./bench-timing.js";

const ROUND_MS = 10;

export async function repeat(index, durationMs) {
  const { text, end, stiff, unknowns } = PROBLEMS[index];
  const method = stiff && unknowns.length < 10 ? "radau5" : "dop853";
  const solve = () => window.slopewise.solve(text, { method, rtol: 1e-7, atol: 1e-7, at: [end] });
  const { stats } = await solve();
  const [ms] = await race([solve], durationMs / ROUND_MS);
  return { method, attempts: stats.steps + stats.rejected, ms };
}
