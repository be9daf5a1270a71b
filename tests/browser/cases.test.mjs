// Every case gives the same answer in the browser as on the command line, to the last bit.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { parse } from "smol-toml";
import { useSite } from "./harness.mjs";

const FOLDER = "tests/cases";
const COMMAND = "target/debug/slopewise";
const visit = useSite();

/** The options of `window.slopewise.solve` that mean the same as these flags. */
function asOptions(flags) {
  const options = { set: {} };
  for (const [, flag, value] of flags.matchAll(/--([a-z-]+)(?:[ =](?!--)(\S+))?/g)) {
    const name = flag.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
    if (name === "set") options.set[value.split("=")[0]] = Number(value.split("=")[1]);
    else if (name === "noCheck") options.check = false;
    else if (name === "at") options.at = value.split(",").map(Number);
    else options[name] = name === "method" ? value : value === undefined || Number(value);
  }
  return options;
}

for (const file of readdirSync(FOLDER).filter((name) => name.endsWith(".toml"))) {
  test(`the cases of ${file} come out as they do natively`, () =>
    visit("about.html", {}, async (page) => {
      for (const { name, model, args = "", at } of parse(readFileSync(`${FOLDER}/${file}`, "utf8")).case) {
        // Where a case names no times, a few rows stand for what may be millions.
        const flags = `${args} --at=${at?.map((row) => row.t) ?? "0,0.5,1"}`.trim();
        const { stdout } = spawnSync(COMMAND, ["solve", "-", "--format", "json", ...flags.split(/\s+/)], {
          input: model,
          maxBuffer: 1 << 28,
        });
        const inBrowser = await page.evaluate(
          async ([text, options]) => JSON.stringify(await window.slopewise.solve(text, options)),
          [model, asOptions(flags)],
        );
        assert.equal(inBrowser, JSON.stringify(JSON.parse(stdout)), name);
      }
    }));
}
