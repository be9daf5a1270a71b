// One problem: finds each solver's best setting for each error, then times the winners side by side.
import { PROBLEMS } from "./bench-problems.js";
import { isImplicit, solversOf } from "./bench-solvers.js";
import { median, race } from "./bench-timing.js";

const GOALS = [1e-4, 1e-7];
/** Relative tolerances run from 0.1 to 1e-14 in quarters of a decade. A search starts at 1e-4. */
const [LOOSEST, FIRST, TIGHTEST] = [4, 16, 56];
/** So many tolerances in a row must meet the goal, so that errors which happen to cancel win nothing. */
const IN_A_ROW = 3;
const PATIENCE_MS = 1000;
const [HEAT_ROUNDS, FINAL_ROUNDS] = [3, 15];

const distance = (state, truth) => Math.max(...truth.map((y, i) => Math.abs(state[i] - y) / Math.max(1, Math.abs(y))));

async function reference(problem, ours) {
  const method = problem.stiff ? "radau5" : "dop853";
  const truth = await ours.run({ method, rtol: 1e-14, atol: 1e-15 });
  const doubt = distance(await ours.run({ method, rtol: 3e-14, atol: 3e-15 }), truth);
  if (!(doubt < GOALS.at(-1) / 20)) throw new Error(`${problem.name}: two tight runs differ by ${doubt}`);
  return { truth, doubt };
}

/** Runs at a rung of the ladder of tolerances, once. */
function ladder(solver, method, share, truth) {
  const tried = [];
  const attempt = async (rung) => {
    const rtol = 10 ** (-rung / 4);
    const [setting, began] = [{ method, rtol, atol: share * rtol }, performance.now()];
    let state;
    try {
      state = await solver.run(setting, began + PATIENCE_MS);
    } catch {
      // Peers throw when a loose tolerance sends them astray.
    }
    return { ...setting, error: (state && distance(state, truth)) ?? NaN, ms: performance.now() - began };
  };
  return (rung) => (tried[rung] ??= attempt(rung));
}

/** The loosest run that meets the goal, or why there is none. */
async function climb(at, goal, patience) {
  for (let [rung, passed] = [FIRST, 0]; rung <= TIGHTEST; ) {
    const { error, ms } = await at(rung);
    passed = error <= goal ? passed + 1 : 0;
    if (passed === IN_A_ROW || (passed > 0 && rung === TIGHTEST)) {
      while (rung > LOOSEST && (await at(rung - 1)).error <= goal) rung--;
      return at(rung);
    }
    const isLost = Number.isNaN(error);
    if (passed === 0 && ms >= (isLost ? patience / 10 : patience)) {
      // The first tolerance may be so loose that the run went astray, so one far tighter is tried too.
      if (rung > FIRST) return { failure: "unfinished" };
      rung += 12;
    } else {
      rung += error < 100 * goal || rung + 4 > TIGHTEST ? 1 : 4;
    }
  }
  return { failure: "too inexact" };
}

/** For each goal, what every method and absolute tolerance of a solver came to. */
async function search(solver, problem, truth) {
  const shares = solver.hasOneTolerance ? [1] : problem.stiff ? [1, 1e-3, 1e-6] : [1, 1e-3];
  const found = GOALS.map(() => []);
  for (const method of solver.methods) {
    for (const share of shares) {
      const at = ladder(solver, method, share, truth);
      for (const [index, goal] of GOALS.entries()) {
        // A method that is far behind another of the same solver need not be followed further.
        const best = Math.min(...found[index].map(({ ms }) => ms ?? Infinity));
        found[index].push({ solver, ...(await climb(at, goal, Math.min(PATIENCE_MS, 50 + 10 * best))) });
      }
      // Runs this slow are held back by stability, which no absolute tolerance helps.
      const { failure, ms } = found[0].at(-1);
      if (failure === "unfinished" || ms > PATIENCE_MS / 5) break;
    }
  }
  return found;
}

/** Fastest first. */
async function timed(entries, rounds, summarise) {
  const times = await race(entries.map((entry) => () => entry.solver.run(entry, Infinity)), rounds, summarise);
  return entries.map((entry, index) => ({ ...entry, ms: times[index] })).sort((a, b) => a.ms - b.ms);
}

/** A solver's fastest entry, and its fastest implicit one if that is another. */
async function winners(entries) {
  const finishers = entries.filter(({ failure }) => !failure);
  // In so few rounds the least time is the surest, since a busy machine only adds.
  const heat = finishers.length > 1 ? await timed(finishers, HEAT_ROUNDS, (times) => Math.min(...times)) : finishers;
  return [...new Set([heat[0], heat.find(({ method }) => isImplicit(method))])].filter(Boolean);
}

/** The time of a call whose text is new. A negligible term keeps any cache from knowing the model. */
async function firstCall(ours, entry, text) {
  const times = [];
  for (let edit = 0; edit < 9; edit++) {
    const model = text.replace("' = ", `' = ${1 + Math.random()}e-300 + `);
    const began = performance.now();
    await ours.run({ ...entry, model });
    times.push(performance.now() - began);
  }
  return median(times);
}

export async function contest(index) {
  const problem = PROBLEMS[index];
  const { ours, closure, peers } = await solversOf(problem);
  const { truth, doubt } = await reference(problem, ours);
  const searches = [];
  for (const solver of [ours, ...peers]) searches.push(await search(solver, problem, truth));

  const rows = [];
  for (const [place, goal] of GOALS.entries()) {
    const [finalists, failures] = [[], []];
    for (const entries of searches.map((found) => found[place])) {
      const best = await winners(entries);
      if (best.length > 0) finalists.push(...best);
      else failures.push(entries[0]);
    }
    const [best] = finalists;
    if (best?.solver !== ours) throw new Error(`${problem.name}: Slopewise does not reach ${goal}`);
    for (const entry of finalists.filter(({ solver }) => solver === ours)) {
      finalists.push({ ...entry, solver: closure, error: distance(closure.run(entry), truth) });
    }
    const results = [...(await timed(finalists, FINAL_ROUNDS)), ...failures];
    rows.push({
      problem: problem.name,
      stiff: problem.stiff,
      goal,
      referenceDoubt: doubt,
      firstCallMs: await firstCall(ours, best, problem.text),
      results: results.map((result) => ({ ...result, solver: result.solver.name, implicit: isImplicit(result.method) })),
    });
  }
  return rows;
}
