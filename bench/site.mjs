// The built site in Chromium, with the benchmark's scripts served beside it as bench-NAME.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { launch } from "../tests/browser/harness.mjs";

const PEERS = {
  "mathjs.js": "mathjs/lib/browser/math.js",
  "ode45-cash-karp.js": "ode45-cash-karp/lib/index.js",
  "odex.js": "odex/src/odex.js",
};

const read = (path) => readFileSync(new URL(path, import.meta.url));

function benchFile(name) {
  if (name.endsWith(".wasm")) return read(`../target/bench/wasm32-unknown-unknown/release/${name}`);
  if (!(name in PEERS)) return read(`page/${name}`);
  const commonJs = read(`node_modules/${PEERS[name]}`);
  return `const module = { exports: {} }, { exports } = module;\n${commonJs}\nexport default module.exports;`;
}

/** What the tests launch, and `sent`: the files of the site that have been asked for, by name. */
export async function openSite() {
  const sent = new Map();
  const serve = (name, body) => {
    if (name.startsWith("bench-")) return benchFile(name.slice("bench-".length));
    sent.set(name, body);
    return body;
  };
  return { ...(await launch({ serve })), sent };
}

/** The same for the site that is built in another folder. */
export const openOtherSite = (folder) =>
  launch({
    serve(name) {
      if (name.startsWith("bench-")) return benchFile(name.slice("bench-".length));
      return existsSync(join(folder, name)) && readFileSync(join(folder, name));
    },
  });

/** Calls a function that a script in page/ exports, in the page. */
export const call = (page, script, name, ...values) =>
  page.evaluate(
    async (asked) => (await import(new URL(`bench-${asked.script}.js`, location.href)))[asked.name](...asked.values),
    { script, name, values },
  );

/** Runs in the page before its own scripts, and keeps the exports of the site's wasm. */
export function watchWasm() {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...given) => {
    const made = await instantiate(...given);
    window.watchedWasm ??= (made.instance ?? made).exports;
    return made;
  };
}
