// Models run as wasm that is made on the page, and the interpreter gives the same bits.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();

/** Keeps count of the kernels that a page makes, and of the places in its table. */
const watching = (page) =>
  page.addInitScript(() => {
    const seen = (window.kernels = { made: 0, refused: 0, places: 0, isForbidden: false, memory: null });
    WebAssembly.Module = new Proxy(WebAssembly.Module, {
      construct(Module, [bytes]) {
        if (seen.isForbidden) throw new WebAssembly.CompileError("forbidden");
        if (!WebAssembly.validate(bytes)) seen.refused++;
        return new Module(bytes);
      },
    });
    WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
      construct(Instance, [module, imports]) {
        const instance = new Instance(module, imports);
        [seen.made, seen.memory] = [seen.made + 1, imports[""][0]];
        return instance;
      },
    });
    const { grow } = WebAssembly.Table.prototype;
    WebAssembly.Table.prototype.grow = function (count) {
      seen.places += count;
      return grow.call(this, count);
    };
  });

/** Patterns in which A and B stand for smaller expressions. */
const PATTERNS = [
  ...["A + B", "A - B", "A*B", "A/B", "-A", "A^2", "A^B", "|A|^1.5", "A^-1.5", "A^-2", "hypot(A, B)", "atan2(A, B)"],
  ...["min(A, B)", "max(A, B)", "mod(A, B)", "if A < B then A else 1", "if A >= 0 then sqrt(A) else B"],
  ...["not A > 0 or 0 < B <= 2", "table(A, -2, 1, 0, 0, 0.5, 1, 2, 0)"],
  ...["A^(2/3)", "A^(1/3)", "erf(A)", "erfc(A)", "gamma(A)"],
  ..."sqrt cbrt exp ln log10 log2 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh sign floor abs"
    .split(" ")
    .map((name) => `${name}(A)`),
];
const METHODS = "auto auto euler heun midpoint rk4 abm4 trapezoid rkf45 dopri5 dop853 dop853 radau5".split(" ");

/** Models, small and large, with modes, events and delays, and the options to solve each with. */
function generated(count, seed) {
  const pick = (list) => list[Math.floor(((seed = (seed * 48271) % 2147483647) / 2147483647) * list.length)];
  return Array.from({ length: count }, () => {
    const size = pick([1, 2, 2, 3, 7, 10]);
    const names = Array.from({ length: size }, (_, index) => `y[${index}]`);
    const leaves = [...names, ...names, "t", "a", "2", "0.5", ...pick([[], [], [], ["y[0](t - 0.3)"]])];
    const expression = (depth) =>
      depth === 0 ? pick(leaves) : `(${pick(PATTERNS).replace(/[AB]/g, () => expression(depth - 1))})`;
    const tame = () => pick([() => expression(1), () => `${expression(0)} - ${expression(0)}*${expression(0)}`])();
    const rates = names.map((name, index) => `${name}' = ${index === 0 ? expression(pick([1, 2])) : tame()}`);
    const starts = names.map((name) => `${name}(0) = ${pick([0.3, 0.45, 0.6, 0.9, 0.75, 0, -0.6])}`);
    const extra = pick([
      "",
      "",
      `when ${expression(1)} crosses 0.5: a := a + 1`,
      "mode up\nz' = 1; when z rises to 1: goto down\nend\nmode down\nz' = -a; when z falls to 0: goto up\nend\nz(0) = 0",
    ]);
    const text = ["a = 0.7", ...rates, ...starts, extra, "t in 0..3"].join("\n");
    return [text, { method: pick(METHODS), maxSteps: 25, rtol: pick([1e-3, 1e-8]) }];
  });
}

/** A model gets a kernel for its loop only once it has done some work, as in so many runs. */
const WARMING = 25;

/** Runs of the kinds whose whole loop is a kernel, with and without times to report. */
function uneventful(count, seed) {
  const adaptive = ["dopri5", "dop853", "auto", "radau5"].flatMap((method) => [1e-9, undefined].map((atol) => ({ method, atol, rtol: 1e-9, check: false })));
  const paces = [{ method: "rk4", step: 0.01 }, { method: "heun", step: 0.02 }, ...adaptive];
  const plain = generated(count, seed).filter(([text]) => !/t - 0.3|y\[9\]/.test(text));
  return plain.map(([text], index) => [text, { ...paces[index % paces.length], maxSteps: 400, at: [undefined, [1.234, 3], [3]][index % 3] }, WARMING]);
}

const MAPS = [
  "x[n+1] = if random() < 0.4 then x[n]/2 else x[n] + random(); x[0] = 1; n in 0..300",
  "x[n+2] = x[n+1] x[n] + 1/n; x[1] = 1; x[2] = 1.01; n in 1..99",
].map((text) => [text, { seed: 7 }, WARMING]);

test("generated models give the same bits as kernels and, where compiling is forbidden, interpreted", () =>
  visit("about.html", { prepare: watching }, async (page) => {
    const cases = [...generated(600, 1), ...uneventful(500, 2), ...MAPS];
    const solveAll = (isForbidden) =>
      page.evaluate(
        async ([inputs, settings]) => {
          Object.assign(window.kernels, settings);
          const results = [];
          for (const [text, options, warming = 0] of inputs) {
            for (let run = 0; run < warming && !settings.isForbidden; run++) await window.slopewise.solve(text, options);
            results.push(await window.slopewise.solve(text, options));
          }
          return { ...window.kernels, results: results.map((result) => JSON.stringify(result)) };
        },
        [cases, { isForbidden, made: 0 }],
      );
    const [emitted, interpreted] = [await solveAll(false), await solveAll(true)];
    cases.forEach((input, index) => assert.equal(emitted.results[index], interpreted.results[index], JSON.stringify(input)));
    assert.ok(emitted.results.filter((result) => JSON.parse(result).stats?.steps > 5).length > 300);
    assert.ok(emitted.made > 1200, `${emitted.made} kernels`);
    assert.deepEqual([emitted.refused, interpreted.made], [0, 0]);
  }));

test("once a model has its kernels, moving a slider compiles nothing", () =>
  visit("playground.html", { prepare: watching }, async (page) => {
    const lab = await openLab(page, "playground");
    await lab.enter("text", "a = 1 in 0..2; y' = -a y; y(0) = 1; t in 0..1");
    const press = async (key, times) => {
      for (let time = 0; time < times; time++) await lab.root.locator("[data-slide]").first().press(key).then(lab.settled);
      return [await page.evaluate(() => window.kernels.made), await lab.picture()];
    };
    const [[made, picture], [madeLater, laterPicture]] = [await press("ArrowLeft", 4), await press("End", 1)];
    assert.notEqual(laterPicture, picture);
    assert.ok(made > 0);
    assert.equal(madeLater, made);
  }));

test("ten thousand edits grow neither the memory nor the table", () =>
  visit("about.html", { prepare: watching }, async (page) => {
    const [early, late] = await page.evaluate(async () => {
      const sizes = [];
      for (let edit = 1; edit <= 10_000; edit++) {
        const { rows } = await window.slopewise.solve(`y' = ${edit} t; y(0) = 0; t in 0..2`, { method: "heun", step: 2 });
        if (rows[1][1] !== 2 * edit) throw new Error(`edit ${edit} gave ${rows}`);
        const { made, places, memory } = window.kernels;
        if (edit === 200 || edit === 10_000) sizes.push({ made, places, bytes: memory.buffer.byteLength });
      }
      return sizes;
    });
    assert.ok(late.made > 19_000, `${late.made} kernels`);
    assert.deepEqual([late.places, late.bytes], [early.places, early.bytes]);
  }));

/** Opens the playground on a model, ticks the particles, and returns a function that copies the phase plane. */
async function flowing(page, model) {
  const lab = await openLab(page, "playground");
  await lab.enter("text", `${model}; x(0) = 1; y(0) = 0; t in 0..3`);
  await lab.root.getByLabel("Particles", { exact: true }).check();
  await lab.settled();
  const canvas = lab.root.locator(".panel", { hasText: "particles" }).locator("canvas");
  await canvas.scrollIntoViewIfNeeded();
  return () => canvas.evaluate((element) => element.toDataURL());
}

test("particles flow, but not off screen", () =>
  visit("playground.html", { viewport: { width: 600, height: 300 } }, async (page) => {
    const picture = await flowing(page, "x' = y; y' = -x");
    const moves = async () => {
      await page.waitForTimeout(200);
      const before = await picture();
      await page.waitForTimeout(400);
      return before !== (await picture());
    };
    assert.ok(await moves());
    await page.evaluate(() => scrollTo({ top: 0, behavior: "instant" }));
    assert.ok(!(await moves()));
  }));

test("with reduced motion the trails stand still, and are the same from kernels and interpreter", async () => {
  const pictures = [];
  for (const isForbidden of [false, true]) {
    await visit("playground.html", { prepare: watching, reducedMotion: "reduce" }, async (page) => {
      await page.evaluate((settings) => Object.assign(window.kernels, settings), { isForbidden });
      // The first is advanced in pairs, and the second, which branches, one at a time.
      for (const model of ["k = 2; x' = y/k; y' = cos(3y) - sin(5x) - atan(x) - (1 + x^2)^-1.5 y", "k = 2; x' = y; y' = if x > 0 then -k else 1"]) {
        pictures.push(await (await flowing(page, model))());
      }
      assert.equal(await page.evaluate(() => window.kernels.refused), 0);
    });
  }
  assert.ok(pictures[0] === pictures[2] && pictures[1] === pictures[3] && pictures[0] !== pictures[1]);
});
