// Where the time of a solve goes, by Chromium's sampling profiler.
import { readFileSync } from "node:fs";
import { PROBLEMS } from "../page/problems.js";
import { figures, table } from "../report.mjs";
import { call } from "../site.mjs";

/** The site's module before wasm-opt, which drops the names of functions. */
const NAMED = new URL("../../target/wasm-bindgen/release/web_bg.wasm", import.meta.url);
const SAMPLE_MICROSECONDS = 100;
const [WARM_UP_MS, PROFILE_MS] = [500, 1500];

const IN_LOOP = /Integrator::advance/;
/** The first match, looking from the running function outward, takes the sample. */
const PARTS = [
  ["Kernels", /^(wasm-function\[|\$func)/],
  ["Newton and LU", /ode::(linear|methods::radau)/],
  ["Error estimate", /ode::methods/],
  ["Divisors", /ode::events/],
  ["Step control and storage", IN_LOOP],
];
const OUTSIDE = "Call, set-up and report";

function partOf(stack) {
  if (!stack.some((name) => IN_LOOP.test(name))) return OUTSIDE;
  return stack.map((name) => PARTS.find(([, pattern]) => pattern.test(name))).find(Boolean)[0];
}

const busySamples = ({ callFrame, hitCount = 0 }) => (callFrame.functionName === "(idle)" ? 0 : hitCount);

function shares({ nodes }) {
  const total = nodes.reduce((sum, node) => sum + busySamples(node), 0);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const [parts, functions] = [{}, {}];
  const descend = (node, callers) => {
    const stack = [node.callFrame.functionName.replace(/::h[0-9a-f]{16}$/, ""), ...callers];
    const share = busySamples(node) / total;
    const part = partOf(stack);
    parts[part] = (parts[part] ?? 0) + share;
    functions[stack[0]] = (functions[stack[0]] ?? 0) + share;
    for (const child of node.children ?? []) descend(byId.get(child), stack);
  };
  descend(nodes[0], []);
  return { parts, functions: Object.entries(functions).sort((a, b) => b[1] - a[1]).slice(0, 40) };
}

export async function measure(site, { problem: wanted = "" }) {
  const [body, rows] = [readFileSync(NAMED), []];
  const prepare = (page) => page.route("**/*_bg.wasm", (route) => route.fulfill({ body, contentType: "application/wasm" }));
  for (const { name, index } of PROBLEMS.filter((problem) => problem.name.includes(wanted))) {
    await site.visit("about.html", { prepare }, async (page) => {
      const warm = await call(page, "repeat", "repeat", index, WARM_UP_MS);
      const session = await page.context().newCDPSession(page);
      await session.send("Profiler.enable");
      await session.send("Profiler.setSamplingInterval", { interval: SAMPLE_MICROSECONDS });
      await session.send("Profiler.start");
      await call(page, "repeat", "repeat", index, PROFILE_MS);
      rows.push({ problem: name, ...warm, ...shares((await session.send("Profiler.stop")).profile) });
    });
  }
  return rows;
}

export function report(rows) {
  const names = [...PARTS.map(([name]) => name), OUTSIDE];
  const percent = (share = 0) => `${Math.round(100 * share)}%`;
  const lines = rows.map(({ problem, method, attempts, ms, parts }) => [
    `${problem} (${method})`,
    figures(attempts, 6),
    figures(ms, 2),
    ...names.map((name) => percent(parts[name])),
  ]);
  return { tables: [table(["Problem", "Attempts", "ms", ...names], lines)], verdicts: [] };
}
