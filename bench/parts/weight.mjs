// What a first visit to a lesson downloads, and what the service worker fetches afterwards.
import { extname } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { labIds, settledLab } from "../../tests/browser/harness.mjs";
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

  let wordsWithoutWasm;
  await site.visit(LESSON, { prepare: (page) => page.route("**/*.wasm", () => {}) }, async (page) => {
    wordsWithoutWasm = (await page.locator("main").innerText()).split(/\s+/).length;
  });

  site.sent.clear();
  await site.visit(LESSON, {}, readThrough);
  const first = taken();

  await site.visit(LESSON, { serviceWorkers: "allow" }, async (page) => {
    await readThrough(page);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  });
  return { first: first.map(weigh), later: taken().slice(first.length).map(weigh), wordsWithoutWasm };
}

export function report({ first, later, wordsWithoutWasm }) {
  const total = (files, key) => files.reduce((sum, file) => sum + file[key], 0);
  const row = (name, files) => [name, ...["plain", "gzip", "brotli"].map((key) => kilobytes(total(files, key)))];
  const kindOf = ({ name }) => KINDS[extname(name)] ?? "Other";
  const ofKind = (kind) => first.filter((file) => kindOf(file) === kind);
  const against = (work, files, limit) => {
    const [, , gzip, brotli] = row(work, files);
    return verdict(work, kilobytes(limit), `${brotli} with brotli, ${gzip} with gzip`, total(files, "brotli") <= limit);
  };
  const rows = [...new Set(first.map(kindOf))].map((kind) => row(kind, ofKind(kind)));
  return {
    tables: [table(["", "Plain", "gzip", "brotli"], [...rows, row("**First visit**", first), row("Fetched later, for working offline", later)])],
    verdicts: [
      against("A lesson's first visit", first, 600_000),
      against("Its wasm", ofKind("Wasm"), 400_000),
      verdict("Text before the wasm arrives", "Readable", `${wordsWithoutWasm.toLocaleString("en-GB")} words shown`, wordsWithoutWasm > 500),
    ],
  };
}
