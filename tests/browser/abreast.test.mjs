// Sweeps and ensembles go two runs at a time, and draw what the interpreter draws.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { DIST, useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();

/** Runs in the page and in its workers. It forbids kernels, or tells of each that is a loop for two runs. */
function watch(isForbidden) {
  const channel = new BroadcastChannel("abreast");
  WebAssembly.Module = new Proxy(WebAssembly.Module, {
    construct(Module, [bytes]) {
      if (isForbidden) throw new WebAssembly.CompileError("forbidden");
      const module = new Module(bytes);
      // Only such a loop has `v128.any_true` before `br_if`.
      if (bytes.some((byte, at) => byte === 0xfd && bytes[at + 1] === 0x53 && bytes[at + 2] === 0x0d)) channel.postMessage(1);
      return module;
    },
  });
}

function count() {
  window.abreast = 0;
  new BroadcastChannel("abreast").onmessage = () => window.abreast++;
}

/** Whenever `work` takes one: a picture of all the lab's plots, and how many such loops there have been. */
async function pictured([address, id, work], isForbidden) {
  const [pictures, watching] = [[], `(${watch})(${isForbidden});`];
  async function prepare(page) {
    await page.addInitScript(`${watching} (${count})();`);
    await page.context().route(/worker\.\w+\.js$/, (route) => {
      const script = readFileSync(new URL(basename(route.request().url()), DIST));
      return route.fulfill({ contentType: "text/javascript", body: watching + script });
    });
  }
  await visit(address, { prepare }, async (page) => {
    const lab = await openLab(page, id);
    await work(lab, async () => {
      assert.equal(await lab.state(), "ready");
      const shown = await lab.root.locator("canvas").evaluateAll((all) => all.map((canvas) => canvas.toDataURL()).join());
      pictures.push({ shown, abreast: await page.evaluate(() => window.abreast) });
    });
  });
  return pictures;
}

async function compare(...visiting) {
  const [emitted, interpreted] = [await pictured(visiting, false), await pictured(visiting, true)];
  emitted.forEach(({ shown, abreast }, index) => {
    assert.ok(abreast > (emitted[index - 1]?.abreast ?? 0), `no loop for two runs was made for picture ${index}`);
    assert.ok(shown === interpreted[index].shown && interpreted[index].abreast === 0, `picture ${index} differs`);
  });
}

/** In chaos, one wrong bit would move a curve. */
const LORENZ = "r = 28 in 26..30; x' = 10(y - x); y' = x(r - z) - y; z' = x y - 8z/3; x(0) = 1; y(0) = 1; z(0) = 1; t in 0..50";
const SWEPT = [
  ["dopri5", LORENZ],
  ["radau5", LORENZ],
  ["dop853", "r = 0.6 in 0.55..0.6; x''' = |x| - 1 - x' - r x''; x(0) = 0.1; x'(0) = 0.1; x''(0) = 0.1; t in 0..1500"],
  ["dopri5", "r = 2 in 1..3; x'' = r cos(t) - x'/9 - (if x > 0 then sin(x) else -sin(|x|)); x(0) = 1; x'(0) = 0; t in 0..400"],
];

test("a sweep", () =>
  compare("playground.html", "playground", async (lab, take) => {
    await lab.press("Sweep");
    for (const [method, text] of SWEPT) {
      await lab.enter("text", "r = 1; x' = -r x; x(0) = 1; t in 0..0.001");
      await lab.enter("method:0", method);
      await lab.enter("text", text);
      await take();
    }
  }));

test("an ensemble of a random map", () => compare("pills.html", "many", (lab, take) => lab.root.getByLabel("runs, as a number").fill("301").then(lab.settled).then(take)));
