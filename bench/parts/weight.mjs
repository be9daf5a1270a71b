// What a first visit to a lesson downloads, and what the service worker fetches afterwards.
import { extname } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { labIds, pages, settledLab } from "../../tests/browser/harness.mjs";
import { median } from "../page/timing.js";
import { kilobytes, table, verdict } from "../report.mjs";

const LESSON = "euler.html";
const KINDS = { ".wasm": "Wasm", ".html": "Page", ".js": "Scripts", ".css": "Styles", ".woff2": "Fonts" };

function weigh([name, body]) {
  const packed = (compress) => Math.min(body.length, compress(body).length);
  return { name, plain: body.length, gzip: packed((bytes) => gzipSync(bytes, { level: 9 })), brotli: packed(brotliCompressSync) };
}

export async function measure(site) {
  const readThrough = async (page) => {
    for (const id of await labIds(page)) await settledLab(page, id);
    await page.waitForLoadState("networkidle");
  };
  const taken = () => [...site.sent].filter(([, body]) => body);

  const early = [];
  for (const lesson of pages()) {
    site.sent.clear();
    await site.visit(lesson, { prepare: (page) => page.route("**/*.wasm", () => {}) }, async (page) => {
      await page.evaluate(() => document.fonts.ready);
      const [plots, pictures] = await Promise.all([".panel-plot", ".picture:visible"].map((part) => page.locator(part).count()));
      const gzip = taken().reduce((sum, [, body]) => sum + gzipSync(body, { level: 9 }).length, 0);
      if (pictures > 0) early.push({ lesson, plots, pictures, gzip });
    });
  }

  site.sent.clear();
  await site.visit(LESSON, {}, readThrough);
  const first = taken();

  await site.visit(LESSON, { serviceWorkers: "allow" }, async (page) => {
    await readThrough(page);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  });
  return { first: first.map(weigh), later: taken().slice(first.length).map(weigh), early };
}

export function report({ first, later, early }) {
  const total = (files, key) => files.reduce((sum, file) => sum + file[key], 0);
  const row = (name, files) => [name, ...["plain", "gzip", "brotli"].map((key) => kilobytes(total(files, key)))];
  const kindOf = ({ name }) => KINDS[extname(name)] ?? "Other";
  const ofKind = (kind) => first.filter((file) => kindOf(file) === kind);
  const against = (work, files, limit) => {
    const [, , gzip, brotli] = row(work, files);
    return verdict(work, kilobytes(limit), `${brotli} with brotli, ${gzip} with gzip`, total(files, "brotli") <= limit);
  };
  const weights = early.map(({ gzip }) => gzip);
  const [pictures, plots, heaviest] = [total(early, "pictures"), total(early, "plots"), Math.max(...weights)];
  const rows = [...new Set(first.map(kindOf))].map((kind) => row(kind, ofKind(kind)));
  return {
    tables: [table(["", "Plain", "gzip", "brotli"], [...rows, row("**First visit**", first), row("Fetched later, for working offline", later)])],
    verdicts: [
      verdict(
        "A lesson's figures in view, before the wasm",
        "300 kB with gzip",
        `${pictures} of ${plots} plots; the median lesson takes ${kilobytes(median(weights))}, and the heaviest ${kilobytes(heaviest)}`,
        pictures === plots && heaviest <= 300_000,
      ),
      against("A lesson's wasm", ofKind("Wasm"), 800_000),
    ],
  };
}
