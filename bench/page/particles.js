// One RK4 step for each of many particles: by the kernel that a model emits, and by a plain loop.
import { race } from "./bench-timing.js";

const COUNT = 10_000;
const STEP = 0.01;
const ROUNDS = 25;

const FIELDS = {
  "Lotka–Volterra": ["x' = 1.5x - x y; y' = x y - 3y", (x, y) => 1.5 * x - x * y, (x, y) => x * y - 3 * y],
  "van der Pol": ["x' = y; y' = (1 - x^2) y - x", (x, y) => y, (x, y) => (1 - x * x) * y - x],
  Pendulum: ["x' = y; y' = -sin(x)", (x, y) => y, (x) => -Math.sin(x)],
};

/** A page calls this with one field only, so the browser inlines `f` and `g`. */
function loop(f, g, states) {
  for (let i = 0; i < COUNT; i++) {
    const x = states[i], y = states[COUNT + i];
    const x1 = f(x, y), y1 = g(x, y);
    const x2 = f(x + (STEP / 2) * x1, y + (STEP / 2) * y1), y2 = g(x + (STEP / 2) * x1, y + (STEP / 2) * y1);
    const x3 = f(x + (STEP / 2) * x2, y + (STEP / 2) * y2), y3 = g(x + (STEP / 2) * x2, y + (STEP / 2) * y2);
    const x4 = f(x + STEP * x3, y + STEP * y3), y4 = g(x + STEP * x3, y + STEP * y3);
    states[i] = x + (STEP / 6) * (x1 + 2 * (x2 + x3) + x4);
    states[COUNT + i] = y + (STEP / 6) * (y1 + 2 * (y2 + y3) + y4);
  }
}

async function kernel(equations, start) {
  const install = (module, bytes, imports, count) => {
    const callees = [...new Uint32Array(memory.buffer, imports, count)].map((place) => table.get(place));
    const compiled = new WebAssembly.Module(new Uint8Array(memory.buffer, module, bytes));
    return table.grow(1, new WebAssembly.Instance(compiled, { "": [memory, ...callees] }).exports[""]);
  };
  const { instance } = await WebAssembly.instantiateStreaming(fetch("bench-swarm.wasm"), { page: { install } });
  const { memory, __indirect_function_table: table, reserve, compile, advance } = instance.exports;
  const store = (array) => {
    const address = reserve(array.byteLength);
    new Uint8Array(memory.buffer).set(new Uint8Array(array.buffer), address);
    return address;
  };
  const text = new TextEncoder().encode(`${equations}; x(0) = 1; y(0) = 1`);
  const [model, states] = [compile(store(text), text.length), store(start)];
  return {
    step: () => advance(model, STEP, states, start.length),
    states: () => new Float64Array(memory.buffer, states, start.length),
  };
}

export const names = () => Object.keys(FIELDS);

export async function contest(field) {
  const [equations, f, g] = FIELDS[field];
  const states = Float64Array.from({ length: 2 * COUNT }, (_, i) => 1 + 0.5 * Math.sin(i));
  const ours = await kernel(equations, states);
  const works = [ours.step, () => loop(f, g, states)];
  for (let step = 0; step < 100; step++) works.forEach((work) => work());
  if (!ours.states().every((value, i) => Math.abs(value - states[i]) < 1e-10)) {
    throw new Error(`${field}: the kernel and the loop disagree`);
  }
  const [kernelMs, loopMs] = await race(works, ROUNDS);
  return { field, kernelMs, loopMs };
}
