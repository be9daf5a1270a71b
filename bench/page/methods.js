// One method: built in, typed, and typed with a change that keeps it from being taken for the built-in one.
import { race } from "./bench-timing.js";

const ROUNDS = 15;
const MODEL = "x' = y; y' = (1 - x^2) y - x; x(0) = y(0) = 1; t in 0..100";

/** Moves the first weight of a tableau, or the step in the last formula, by 1e-12. */
function changed(block) {
  const isTableau = block.includes("|");
  return isTableau ? block.replace(/^( +\| )(\S+)/m, "$1$2+1e-12") : block.replace(/(y\[n\+1\] = .*?)h/, "$1(1 + 1e-12) h");
}

export async function cost({ name, block }) {
  const runs = [
    [MODEL, name],
    [`${MODEL}\n${block}`, `my-${name}`],
    [`${MODEL}\n${changed(block)}`, `my-${name}`],
  ].map(([text, method]) => () => window.slopewise.solve(text, { method, step: 0.02, at: [100] }));
  const ends = [];
  for (const run of runs) {
    const { rows, errors } = await run();
    if (errors) throw new Error(`${errors[0].message}\n${block}`);
    ends.push(rows[0][1]);
  }
  const [builtInMs, typedMs, changedMs] = await race(runs, ROUNDS);
  return { builtInMs, typedMs, changedMs, gap: Math.abs(ends[1] - ends[0]) };
}
