// A million steps of RK4 on the Lorenz system, by `solve` and by the loops that one would write for it.
import { race } from "./bench-timing.js";

const [STEP, STEPS, ROUNDS] = [1e-4, 1e6, 15];
const START = [1, 1, 1];

const model = (end) => `x' = 10(y - x); y' = x(28 - z) - y; z' = x y - 8z/3\nx(0) = 1; y(0) = 1; z(0) = 1\nt in 0..${end}`;

export async function solved(steps) {
  const end = steps * STEP;
  const result = await window.slopewise.solve(model(end), { method: "rk4", step: STEP, at: [end], maxSteps: steps });
  if (result.stats?.steps !== steps) throw new Error(`RK4 did not take its ${steps} steps: ${JSON.stringify(result)}`);
  return result.rows[0].slice(1);
}

function lorenz(out, state) {
  const x = state[0], y = state[1], z = state[2];
  out[0] = 10 * (y - x);
  out[1] = x * (28 - z) - y;
  out[2] = x * y - (8 * z) / 3;
}

/** The textbook's loop, for any right side. */
function overArrays(steps, slope = lorenz) {
  const y = Float64Array.from(START);
  const [k1, k2, k3, k4, stage] = Array.from({ length: 5 }, () => new Float64Array(y.length));
  for (let step = 0; step < steps; step++) {
    slope(k1, y);
    for (let i = 0; i < y.length; i++) stage[i] = y[i] + (STEP / 2) * k1[i];
    slope(k2, stage);
    for (let i = 0; i < y.length; i++) stage[i] = y[i] + (STEP / 2) * k2[i];
    slope(k3, stage);
    for (let i = 0; i < y.length; i++) stage[i] = y[i] + STEP * k3[i];
    slope(k4, stage);
    for (let i = 0; i < y.length; i++) y[i] += (STEP / 6) * (k1[i] + 2 * k2[i] + 2 * k3[i] + k4[i]);
  }
  return [...y];
}

/** The same, written out for this model alone. */
function writtenOut(steps) {
  let [x, y, z] = START;
  for (let step = 0; step < steps; step++) {
    const a1 = 10 * (y - x), b1 = x * (28 - z) - y, c1 = x * y - (8 * z) / 3;
    const x2 = x + (STEP / 2) * a1, y2 = y + (STEP / 2) * b1, z2 = z + (STEP / 2) * c1;
    const a2 = 10 * (y2 - x2), b2 = x2 * (28 - z2) - y2, c2 = x2 * y2 - (8 * z2) / 3;
    const x3 = x + (STEP / 2) * a2, y3 = y + (STEP / 2) * b2, z3 = z + (STEP / 2) * c2;
    const a3 = 10 * (y3 - x3), b3 = x3 * (28 - z3) - y3, c3 = x3 * y3 - (8 * z3) / 3;
    const x4 = x + STEP * a3, y4 = y + STEP * b3, z4 = z + STEP * c3;
    const a4 = 10 * (y4 - x4), b4 = x4 * (28 - z4) - y4, c4 = x4 * y4 - (8 * z4) / 3;
    x += (STEP / 6) * (a1 + 2 * a2 + 2 * a3 + a4);
    y += (STEP / 6) * (b1 + 2 * b2 + 2 * b3 + b4);
    z += (STEP / 6) * (c1 + 2 * c2 + 2 * c3 + c4);
  }
  return [x, y, z];
}

export async function contest() {
  const loops = [solved, overArrays, writtenOut];
  // Chaos parts them in the end, so they are compared at t = 5.
  const [ours, ...theirs] = await Promise.all(loops.map((loop) => loop(STEPS / 20)));
  if (!theirs.every((state) => state.every((value, i) => Math.abs(value - ours[i]) < 1e-8))) throw new Error("The loops disagree.");
  const [solveMs, arraysMs, writtenOutMs] = await race(loops.map((loop) => () => loop(STEPS)), ROUNDS);
  return { solveMs, arraysMs, writtenOutMs };
}
