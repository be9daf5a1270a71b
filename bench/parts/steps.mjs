// Long runs of small steps through `solve` with `at`: their speed beside JavaScript loops, and their memory.
import { figures, kilobytes, table, times, verdict } from "../report.mjs";
import { call, watchWasm } from "../site.mjs";

const [FEW, MANY, MOST] = [2e5, 2e6, 5e7];
const TRIES = 5;

/** The page's wasm memory after a run. One that went to a worker would show nothing, so it is made again. */
async function memoryAfter(page, steps) {
  for (let tried = 0; tried < TRIES; tried++) {
    let isAway = false;
    page.once("worker", () => (isAway = true));
    await call(page, "steps", "solved", steps);
    if (!isAway) return page.evaluate(() => window.watchedWasm.memory.buffer.byteLength);
  }
  throw new Error(`A run of ${steps} steps always went to a worker.`);
}

export async function measure(site) {
  let results;
  await site.visit("about.html", { prepare: (page) => page.addInitScript(watchWasm) }, async (page) => {
    const memory = [await memoryAfter(page, FEW), await memoryAfter(page, MANY)];
    results = { memory, ...(await call(page, "steps", "contest")) };
    // This fails unless every step is taken.
    await call(page, "steps", "solved", MOST);
  });
  return results;
}

export function report({ solveMs, arraysMs, writtenOutMs, memory: [few, many] }) {
  const against = (loop, ms) => verdict(`10⁶ RK4 steps of Lorenz, against ${loop}`, "1.2× faster", times(ms / solveMs), ms >= 1.2 * solveMs);
  return {
    tables: [table(["solve, ms", "Loop over arrays, ms", "Loop written out, ms"], [[solveMs, arraysMs, writtenOutMs].map((ms) => figures(ms))])],
    verdicts: [
      against("a JavaScript loop over arrays", arraysMs),
      against("one written out for that model", writtenOutMs),
      verdict(
        "Memory of a run with `at`",
        "Flat",
        `${kilobytes(few)} after ${figures(FEW)} steps, ${kilobytes(many)} after ${figures(MANY)}; ${figures(MOST)} finish`,
        many <= 1.05 * few,
      ),
    ],
  };
}
