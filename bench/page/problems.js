// Each problem as model text and as a JavaScript right side. wasm/problems has them in Rust, in this order.

const range = (count) => Array.from({ length: count }, (_, index) => index + 1);
const members = (count, names) => names.flatMap((name) => range(count).map((k) => name.replace("k", k)));

const MOON = 0.012277471;
const EARTH = 1 - MOON;

const STARS = {
  "x[k]": [3, 3, -1, -3, 2, -2, 2],
  "y[k]": [3, -3, 2, 0, 0, -4, 4],
  "x[k]'": [0, 0, 0, 0, 0, 1.75, -1.5],
  "y[k]'": [0, 0, 0, -1.25, 1, 0, 0],
};

const CELLS = 20;
const COUPLING = 0.02 * (CELLS + 1) ** 2;

const WRITTEN = [
  {
    name: "Lotka–Volterra",
    equations: "x' = 1.5x - x y; y' = x y - 3y",
    unknowns: ["x", "y"],
    start: [1, 1],
    end: 1000,
    slope(out, y) {
      out[0] = 1.5 * y[0] - y[0] * y[1];
      out[1] = y[0] * y[1] - 3 * y[1];
    },
  },
  {
    name: "Arenstorf",
    equations: `m = ${MOON}; n = 1 - m
      p = n/((x + m)^2 + y^2)^1.5; q = m/((x - n)^2 + y^2)^1.5
      x'' = x + 2y' - p (x + m) - q (x - n)
      y'' = y - 2x' - p y - q y`,
    unknowns: ["x", "y", "x'", "y'"],
    start: [0.994, 0, 0, -2.0015851063790824],
    end: 17.065216560157964,
    slope(out, state) {
      const x = state[0], y = state[1], u = state[2], v = state[3];
      const a = (x + MOON) * (x + MOON) + y * y, b = (x - EARTH) * (x - EARTH) + y * y;
      const p = EARTH / (a * Math.sqrt(a)), q = MOON / (b * Math.sqrt(b));
      out[0] = u;
      out[1] = v;
      out[2] = x + 2 * v - p * (x + MOON) - q * (x - EARTH);
      out[3] = y - 2 * u - p * y - q * y;
    },
  },
  {
    name: "Pleiades",
    equations: `pull(a, b) = 1/(a^2 + b^2)^1.5
      for i in 1..7: x[i]'' = sum(j in 1..7, if j == i then 0 else j (x[j] - x[i]) pull(x[j] - x[i], y[j] - y[i]))
      for i in 1..7: y[i]'' = sum(j in 1..7, if j == i then 0 else j (y[j] - y[i]) pull(x[j] - x[i], y[j] - y[i]))`,
    unknowns: members(7, Object.keys(STARS)),
    start: Object.values(STARS).flat(),
    end: 3,
    slope(out, y) {
      for (let i = 0; i < 14; i++) {
        out[i] = y[14 + i];
        out[14 + i] = 0;
      }
      for (let i = 0; i < 7; i++) {
        for (let j = i + 1; j < 7; j++) {
          const dx = y[j] - y[i], dy = y[7 + j] - y[7 + i];
          const square = dx * dx + dy * dy;
          const pull = 1 / (square * Math.sqrt(square));
          const onI = (j + 1) * pull, onJ = (i + 1) * pull;
          out[14 + i] += onI * dx;
          out[21 + i] += onI * dy;
          out[14 + j] -= onJ * dx;
          out[21 + j] -= onJ * dy;
        }
      }
    },
  },
  {
    name: "Brusselator",
    equations: "u' = 1 + u^2 v - 4u; v' = 3u - u^2 v",
    unknowns: ["u", "v"],
    start: [1.5, 3],
    end: 20,
    slope(out, y) {
      const reaction = y[0] * y[0] * y[1];
      out[0] = 1 + reaction - 4 * y[0];
      out[1] = 3 * y[0] - reaction;
    },
  },
  {
    name: "van der Pol",
    stiff: true,
    equations: "x'' = 1000 (1 - x^2) x' - x",
    unknowns: ["x", "x'"],
    start: [2, 0],
    end: 3000,
    slope(out, y) {
      out[0] = y[1];
      out[1] = 1000 * (1 - y[0] * y[0]) * y[1] - y[0];
    },
  },
  {
    name: "Robertson",
    stiff: true,
    equations: "a' = -0.04a + 1e4 b c; b' = 0.04a - 1e4 b c - 3e7 b^2; c' = 3e7 b^2",
    unknowns: ["a", "b", "c"],
    start: [1, 0, 0],
    end: 1e5,
    slope(out, y) {
      const slow = 0.04 * y[0] - 1e4 * y[1] * y[2], fast = 3e7 * y[1] * y[1];
      out[0] = -slow;
      out[1] = slow - fast;
      out[2] = fast;
    },
  },
  {
    name: "Diffusing Brusselator",
    stiff: true,
    equations: `n = ${CELLS}; c = ${COUPLING}
      u[0] = 1; u[n+1] = 1; v[0] = 3; v[n+1] = 3
      for k in 1..n: u[k]' = 1 + u[k]^2 v[k] - 4u[k] + c (u[k-1] - 2u[k] + u[k+1])
      for k in 1..n: v[k]' = 3u[k] - u[k]^2 v[k] + c (v[k-1] - 2v[k] + v[k+1])`,
    unknowns: members(CELLS, ["u[k]", "v[k]"]),
    start: [...range(CELLS).map((k) => 1 + Math.sin((2 * Math.PI * k) / (CELLS + 1))), ...Array(CELLS).fill(3)],
    end: 10,
    slope(out, y) {
      for (let u = 0, v = CELLS; u < CELLS; u++, v++) {
        const first = u === 0, last = u === CELLS - 1;
        const reaction = y[u] * y[u] * y[v];
        out[u] = 1 + reaction - 4 * y[u] + COUPLING * ((first ? 1 : y[u - 1]) - 2 * y[u] + (last ? 1 : y[u + 1]));
        out[v] = 3 * y[u] - reaction + COUPLING * ((first ? 3 : y[v - 1]) - 2 * y[v] + (last ? 3 : y[v + 1]));
      }
    },
  },
];

export const PROBLEMS = WRITTEN.map((problem, index) => {
  const { equations, unknowns, start, end } = problem;
  const initial = unknowns.map((name, i) => `${name}(0) = ${start[i]}`).join("; ");
  return { stiff: false, ...problem, index, text: `${equations}\n${initial}\nt in 0..${end}` };
});
