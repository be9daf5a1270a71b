// `./dev engines [NAME…]` opens every page in Chromium, Firefox and WebKit and works its labs.
// No driver is needed: each page is given a script that reports back.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { host, pages } from "../browser/harness.mjs";

const SILENCE = 180_000;
const PROBE = readFileSync(new URL("probe.js", import.meta.url));

const miniBrowser = () =>
  readdirSync("/usr/lib")
    .flatMap((folder) => ["4.1", "4.0"].map((release) => `/usr/lib/${folder}/webkit2gtk-${release}/MiniBrowser`))
    .find(existsSync);

/** The command that opens an address, given an empty folder for a profile. */
const ENGINES = {
  chromium: (profile) => [process.env.CHROMIUM, "--headless", "--no-sandbox", "--disable-background-networking", "--remote-debugging-port=0", `--user-data-dir=${profile}`],
  firefox: (profile) => [process.env.FIREFOX ?? "firefox-esr", "--headless", "--no-remote", "--profile", profile],
  webkit: () => ["xvfb-run", "--auto-servernum", process.env.WEBKIT ?? miniBrowser()],
};

async function tour(engine) {
  const waiting = pages();
  const reports = [];
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  const silence = setTimeout(() => finish("it fell silent"), SILENCE);
  const site = await host((name, body, url) => {
    if (name === "probe.js") return PROBE;
    if (name !== "report.txt") return name.endsWith(".html") ? String(body).replace("<script", '<script src="probe.js"></script><script') : body;
    silence.refresh();
    reports.push({ page: waiting.shift(), ...JSON.parse(url.searchParams.get("report")) });
    if (process.stderr.isTTY) process.stderr.write(".");
    if (waiting.length === 0) finish();
    return waiting[0] ?? "about:blank";
  });

  const profile = mkdtempSync(join(tmpdir(), "slopewise-"));
  const [command, ...options] = ENGINES[engine](profile);
  const browser = spawn(command, [...options, site.base + waiting[0]], { detached: true, stdio: "ignore" });
  const ended = once(browser, "exit").then(() => finish("it stopped"), (error) => finish(error.message));
  // The browser is in a group of its own, so it would outlive an interrupted run.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => finish("the run was interrupted"));
  const trouble = await finished;
  if (browser.pid && browser.exitCode === null) process.kill(-browser.pid);
  await ended;
  clearTimeout(silence);
  site.close();
  rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
  return trouble ? [...reports, { page: waiting[0], labs: 0, faults: [trouble] }] : reports;
}

const answers = new Set();
for (const engine of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ENGINES)) {
  const reports = await tour(engine);
  const faults = reports.flatMap((report) => report.faults.map((fault) => `  ${report.page}: ${fault}`));
  const labs = reports.reduce((sum, report) => sum + report.labs, 0);
  console.log([`${engine}: ${reports.length} pages, ${labs} labs, ${faults.length} faults`, ...faults].join("\n"));
  if (faults.length > 0) process.exitCode = 1;
  for (const { digits } of reports) if (digits) answers.add(digits);
}
console.log(answers.size === 1 ? "Every page gave the same digits." : `The digits differ: ${[...answers].join(" and ")}`);
if (answers.size !== 1) process.exitCode = 1;
