// A lesson's figures are in view before the wasm, follow the theme, and give way to the canvas in the same place.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { DESKTOP, DIST, labIds, pages, settledLab, useSite } from "./harness.mjs";

const visit = useSite();
const read = (name) => readFileSync(new URL(name, DIST));
const WITH_PICTURES = pages().filter((name) => read(name).includes('class="picture'));
/** The window that narrow pictures are laid out for. */
const PHONE = { width: 390, height: 844 };
/** The aim is 800 kB. This holds what has been reached, at a quality of brotli that is quick to run. */
const MOST_WASM_BYTES = 1_385_000;
const MOST_BYTES_BEFORE_WASM = 300_000;

const withoutWasm = (page) => page.route("**/*.wasm", () => {});

/** For each plot: its room, and the size that each picture on show was laid out for. */
const plots = (page) =>
  page.locator(".panel-plot").evaluateAll((rooms) =>
    rooms.map((room) => ({
      lab: room.closest("[data-lab]").dataset.lab,
      box: [room.offsetWidth, room.offsetHeight],
      top: Math.round(room.getBoundingClientRect().top - room.closest("[data-lab]").getBoundingClientRect().top),
      shapes: [...room.querySelectorAll(".picture")]
        .filter((picture) => picture.checkVisibility())
        .map(({ firstElementChild: { viewBox } }) => viewBox.baseVal.width / viewBox.baseVal.height),
    })),
  );

test("every plot of every lesson has a picture of about its shape, in a page that is light", async () => {
  assert.ok(WITH_PICTURES.length >= 25);
  const asked = new Set();
  const prepare = (page) => page.on("request", (request) => asked.add(request.url().split("/").at(-1))) && withoutWasm(page);
  await visit("about.html", { prepare }, async (page) => {
    for (const name of WITH_PICTURES) {
      asked.clear();
      await page.goto(new URL(name, page.url()).href);
      for (const viewport of [PHONE, DESKTOP]) {
        await page.setViewportSize(viewport);
        for (const { lab, box, shapes } of await plots(page)) {
          const stretch = box[0] / box[1] / shapes[0];
          assert.ok(shapes.length === 1 && Math.abs(stretch - 1) < 0.12, `${name}, ${lab}: ${shapes} in ${box}`);
        }
      }
      await page.evaluate(() => document.fonts.ready);
      const sent = [...asked].filter((file) => !file.endsWith(".wasm")).map((file) => gzipSync(read(file)).length);
      const bytes = sent.reduce((sum, size) => sum + size);
      assert.ok(bytes <= MOST_BYTES_BEFORE_WASM, `${name} takes ${bytes} bytes`);
    }
  });
});

test("with no JavaScript a picture is drawn, in the colours of the theme", async () => {
  const inks = [];
  for (const colorScheme of ["light", "dark"]) {
    await visit("heat.html", { javaScriptEnabled: false, colorScheme }, async (page) => {
      const stroke = (selector) => page.locator(`.wide-picture ${selector}`).first().evaluate((path) => getComputedStyle(path).stroke);
      inks.push([await stroke(".line.ink-blue"), await stroke(".cells path")]);
      assert.ok(await page.locator(".wide-picture").first().isVisible());
    });
  }
  assert.deepEqual(inks.map(([line]) => line), ["rgb(10, 98, 176)", "rgb(90, 165, 245)"]);
  assert.notEqual(inks[0][1], inks[1][1]);
});

test("the canvas takes a picture's place, and nothing moves", async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const prepare = (page) => page.route("**/*.wasm", (route) => held.then(() => route.continue()));
  await visit("phase-plane.html", { prepare }, async (page) => {
    await page.evaluate(() => document.fonts.ready);
    const before = await plots(page);
    release();
    for (const id of await labIds(page)) await settledLab(page, id);
    assert.deepEqual(await plots(page), before.map((plot) => ({ ...plot, shapes: [] })));
  });
});

test("the wasm that lessons load has not grown", () => {
  const wasm = read(readdirSync(DIST).find((name) => /^web.*\.wasm$/.test(name)));
  const { length } = brotliCompressSync(wasm, { params: { [constants.BROTLI_PARAM_QUALITY]: 10 } });
  assert.ok(length <= MOST_WASM_BYTES, `${length} bytes`);
});
