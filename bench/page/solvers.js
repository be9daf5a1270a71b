// Every solver behind one call. `run(setting, deadline)` gives the state at the end, or nothing if it fails.
// The deadline is finite only during the search for a tolerance, so watching it costs a timed run nothing.
import cashKarp from "./bench-ode45-cash-karp.js";
import math from "./bench-mathjs.js";
import odex from "./bench-odex.js";

const OURS = ["auto", "dopri5", "dop853", "radau5"];
const DIFFSOL = ["tsit45", "bdf", "esdirk34", "tr_bdf2", "bdf, coloured", "esdirk34, coloured", "tr_bdf2, coloured"];
const ODEX_SEQUENCES = { harmonic: 1, bulirsch: 3 };

export const isImplicit = (method) => /radau5|bdf|esdirk/.test(method);

function slopewise({ text, unknowns, end, stiff }) {
  return {
    name: "Slopewise",
    methods: stiff ? OURS.toReversed() : ["dop853", "dopri5", "auto"],
    async run({ method, rtol, atol, model = text }) {
      const result = await window.slopewise.solve(model, { method, rtol, atol, at: [end], maxSteps: 500_000 });
      if (result.errors) throw new Error(result.errors[0].message);
      const [row] = result.rows;
      return row && unknowns.map((name) => row[result.columns.indexOf(name)]);
    },
  };
}

async function compiled(name, file, methods, { index, start, end }) {
  const { solve, state, memory } = (await WebAssembly.instantiateStreaming(fetch(file))).instance.exports;
  const address = state();
  const view = () => new Float64Array(memory.buffer, address, start.length);
  return {
    name,
    methods,
    run({ method, rtol, atol }) {
      view().set(start);
      return solve(index, methods.indexOf(method), end, rtol, atol) ? view() : undefined;
    },
  };
}

function extrapolation({ slope, start, end }) {
  // odex copies each answer at once, so one array serves for all.
  const out = start.map(() => 0.5);
  const rightSide = (t, y) => (slope(out, y), out);
  return {
    name: "odex",
    methods: Object.keys(ODEX_SEQUENCES),
    run({ method, rtol, atol }, deadline) {
      const solver = new odex.Solver(start.length);
      solver.relativeTolerance = rtol;
      solver.absoluteTolerance = atol;
      solver.stepSizeSequence = ODEX_SEQUENCES[method];
      solver.maxSteps = 1e9;
      const watch = deadline < Infinity ? () => performance.now() < deadline : undefined;
      const { y, outcome } = solver.solve(rightSide, 0, start, end, watch);
      return outcome === odex.Outcome.Converged ? y : undefined;
    },
  };
}

function rungeKutta({ slope, start, end }) {
  return {
    name: "ode45-cash-karp",
    methods: ["cash-karp"],
    run({ rtol, atol }, deadline) {
      // Its own scale is purely relative, which wastes steps near zero. This adds the absolute part.
      const floor = atol / rtol;
      const errorScaleFunction = (i, dt, y, rate) => Math.abs(y) + Math.abs(dt * rate) + floor;
      const solver = cashKarp(start.slice(), slope, 0, 1e-3, { tol: rtol, verbose: false, errorScaleFunction });
      while (solver.steps(10_000, end) !== false) if (performance.now() > deadline) return undefined;
      return solver.y;
    },
  };
}

function mathjs({ slope, start, end }) {
  return {
    name: "mathjs",
    methods: ["RK45"],
    hasOneTolerance: true,
    run({ method, rtol }, deadline) {
      const rightSide = (t, y) => {
        if (deadline < Infinity && performance.now() > deadline) throw new Error("out of time");
        const out = y.slice();
        slope(out, y);
        return out;
      };
      return math.solveODE(rightSide, [0, end], start, { method, tol: rtol, firstStep: 1e-3, maxIter: 1e9 }).y.at(-1);
    },
  };
}

export async function solversOf(problem) {
  const ofDiffsol = problem.stiff ? DIFFSOL : DIFFSOL.slice(0, 1);
  return {
    ours: slopewise(problem),
    closure: await compiled("Rust closure", "bench-closure.wasm", OURS, problem),
    peers: [
      await compiled("diffsol", "bench-peer.wasm", ofDiffsol, problem),
      rungeKutta(problem),
      extrapolation(problem),
      mathjs(problem),
    ],
  };
}
