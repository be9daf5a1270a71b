// Runs parts of the benchmark on dist/. Prints Markdown, and writes the figures to target/bench/PART.json.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { table } from "./report.mjs";
import { openSite } from "./site.mjs";

const PARTS = ["steps", "solvers", "check", "methods", "branches", "profile", "particles", "labs", "weight", "memory"];
const TEXT = { type: "string" };
const OPTIONS = { minutes: { ...TEXT, default: "10" }, problem: TEXT, page: TEXT, against: TEXT };
const OUT = new URL("../target/bench/", import.meta.url);

function refuse(reason) {
  console.error(`${reason}\nUsage: ./dev bench [${PARTS.join(" | ")}]… [--minutes N] [--problem NAME] [--page NAME] [--against FOLDER]`);
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({ options: OPTIONS, allowPositionals: true });
  } catch (error) {
    return refuse(error.message);
  }
}

const { values: options, positionals: asked } = readArguments();
for (const name of asked) if (!PARTS.includes(name)) refuse(`The benchmark has no part called ${name}.`);
if (!(Number(options.minutes) > 0)) refuse("--minutes must be a number greater than 0.");

const browser = execFileSync(process.env.CHROMIUM, ["--version"], { encoding: "utf8", stdio: "pipe" }).match(/.*?\d[\d.]+/)[0];
const machine = `${cpus()[0].model}, ${cpus().length} cores; headless ${browser}`;
const [site, verdicts] = [await openSite(), []];
mkdirSync(OUT, { recursive: true });
try {
  for (const name of asked.length > 0 ? asked : PARTS) {
    console.error(`Measuring ${name}`);
    const part = await import(`./parts/${name}.mjs`);
    const results = await part.measure(site, options);
    writeFileSync(new URL(`${name}.json`, OUT), JSON.stringify({ machine, load: loadavg()[0], results }, null, 2));
    const report = part.report(results);
    console.log(`## ${name}\n\n${report.tables.join("\n\n")}\n`);
    verdicts.push(...report.verdicts);
  }
} finally {
  await site.close();
}
console.log(`## targets\n\n${table(["Work", "Target", "Measured", "Result"], verdicts)}\n\nMachine: ${machine}.`);
