// How `./dev` finds its tools on a machine with only rustup. The tools and the host of their releases are stand-ins.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";

const BINDGEN = readFileSync("Cargo.lock", "utf8").match(/name = "wasm-bindgen"\nversion = "(.*)"/)[1];
const VERSIONS = { trunk: "0.21.14", "wasm-bindgen": BINDGEN, "wasm-opt": "version 123" };
const SYSTEM = "bash cat chmod cp curl dirname env find gzip ln mkdir rm sed sort tar uname".split(" ");

/** Writes a program that tells its version, or else logs its call and runs `body`. */
function standIn(path, version, body = "") {
  const name = path.split("/").at(-1);
  const script = `[ "$1" = --version ] && echo "${name} ${version}" && exit\necho "${name} ${version}: $*" >>"$HOME/log"`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/usr/bin/env bash\n${script}\n${body}\n`, { mode: 0o755 });
}

/**
 * A home with rustup's Rust at version `rust` and no wasm target. `release(archive)` is what the host sends, and
 * `unlockable` a crate that fails to install with its lock file.
 */
async function machine(t, { rust = "1.95.0", release = (archive) => archive, unlockable = "" } = {}) {
  const home = mkdtempSync(join(tmpdir(), "slope wise "));
  const bin = (name) => join(home, "bin", name);
  for (const [toolchain, version] of [["default", rust], ["new", "1.96.0"]]) {
    standIn(join(home, toolchain, "rustc"), version, `echo "$HOME/${toolchain}/wasm"`);
  }
  standIn(bin("rustup"), "1", `toolchain=$HOME/\${RUSTUP_TOOLCHAIN:-default}
    case $1 in
      which) [ -d "$toolchain" ] && echo "$toolchain/rustc" ;;
      target) mkdir "$toolchain/wasm" ;;
      toolchain) mkdir "$HOME/new/wasm" && ln -s new "$HOME/$3" ;;
    esac`);
  standIn(bin("cargo"), rust, `[ $1 = install ] || exit 0
    [[ $2 = "${unlockable}" && $* = *--locked ]] && exit 101
    while [ "$1" != --bin ]; do shift; done
    mkdir -p "$4/bin" && cp "$HOME/made/$2" "$4/bin"`);
  standIn(bin("npm"), "10", `mkdir -p "$3/node_modules/.bin" && cp "$HOME/made/wasm-opt" "$3/node_modules/.bin"`);
  for (const [name, version] of Object.entries(VERSIONS)) standIn(join(home, "made", name), version);
  for (const name of SYSTEM) symlinkSync(execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(), bin(name));

  const [asked, archive] = [[], execFileSync("tar", ["-czf", "-", "-C", home, "made"])];
  const server = createServer((request, response) => {
    asked.push(request.url);
    const body = release(archive);
    response.writeHead(body ? 200 : 404).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => {
    server.close();
    rmSync(home, { recursive: true });
  });

  const env = { HOME: home, PATH: bin(""), SLOPEWISE_RELEASES: `http://127.0.0.1:${server.address().port}` };
  const dev = async (command) => {
    writeFileSync(join(home, "log"), "");
    const [error, said] = await new Promise((resolve) => execFile("./dev", [command], { env }, (fault, _, text) => resolve([fault, text])));
    return { failed: Boolean(error), said, log: readFileSync(join(home, "log"), "utf8") };
  };
  return { dev, bin, asked };
}

const BUILT = /^trunk 0\.21\.14: build --release$/m;

test("the makers' binaries are downloaded once, and nothing is compiled", async (t) => {
  const { dev, asked } = await machine(t);
  const { log, said } = await dev("site");
  assert.match(log, BUILT, said);
  assert.match(log, /target add wasm32-unknown-unknown/);
  assert.doesNotMatch(log, /install/);
  assert.match((await dev("site")).log, BUILT);
  assert.deepEqual(asked.map((path) => path.split("/")[2]), ["trunk", "wasm-bindgen", "binaryen"]);
});

for (const [fault, release] of [
  ["missing", () => undefined],
  ["cut short", (archive) => archive.subarray(0, 100)],
  ["a sign-in page", () => "<html>"],
]) {
  test(`when a release is ${fault}, the tool is compiled with its lock file or comes from npm, once`, async (t) => {
    const { dev } = await machine(t, { release });
    const { log, said } = await dev("site");
    assert.match(log, BUILT, said);
    assert.match(log, /install trunk .*--locked[^]*install wasm-bindgen-cli .*--locked[^]*install .*binaryen@/);
    assert.doesNotMatch((await dev("site")).log, /install/);
  });
}

test("only wasm-bindgen is tried again without its lock file", async (t) => {
  const site = async (unlockable) => (await machine(t, { release: () => undefined, unlockable })).dev("site");
  assert.match((await site("wasm-bindgen-cli")).log, BUILT);
  assert.match((await site("trunk")).said, /Trunk did not compile/);
});

test("an old Rust and an old Trunk are passed over", async (t) => {
  const { dev, bin } = await machine(t, { rust: "1.9.0" });
  standIn(bin("trunk"), "0.17.5");
  const { log, said } = await dev("site");
  assert.match(log, /toolchain install 1\.96\.0 .*--target wasm32/);
  assert.match(log, BUILT, said);
  assert.doesNotMatch((await dev("site")).log, /toolchain install/);
});

test("an old Rust with no rustup is named", async (t) => {
  const { dev, bin } = await machine(t);
  rmSync(bin("rustup"));
  standIn(bin("rustc"), "1.63.0");
  const { failed, said } = await dev("site");
  assert.ok(failed);
  assert.match(said, /needs Rust 1\.\d+ or later .* found rustc 1\.63\.0/);
});

test("serving needs no wasm-opt, and a release build says when it has none", async (t) => {
  const { dev, bin } = await machine(t, { release: () => undefined });
  rmSync(bin("npm"));
  assert.match((await dev("serve")).log, /^trunk 0\.21\.14: serve/m);
  const { failed, said } = await dev("site");
  assert.ok(failed);
  assert.match(said, /wasm-opt 117 or later is missing/);
});
