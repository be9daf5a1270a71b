// Serves dist/ under a sub-path and opens its pages in Chromium. Run through `./dev browser`, which finds the browser.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

// SITE names another folder to test, such as an unpacked archive.
export const DIST = process.env.SITE ? pathToFileURL(`${process.env.SITE}/`) : new URL("../../dist/", import.meta.url);
const SUB_PATH = "/courses/slopewise/";
const MEDIA_TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

/** Starts each key that the course stores. */
export const SCOPE = `${SUB_PATH} `;
export const DESKTOP = { width: 1280, height: 900 };
export const PHONE = { width: 360, height: 740 };

/** The file name of every page. */
export const pages = () => readdirSync(DIST).filter((name) => name.endsWith(".html"));

/** One of each kind of page. The slow checks are kept to these, to hold a run of the tests to a quarter of an hour. */
const TYPICAL = ["index", "euler", "phase-plane", "heat", "problems-3", "playground", "compose", "lecturers", "search"];
/** `./dev sweep` makes them on every page. */
export const isCheckedClosely = (address) => Boolean(process.env.SWEEP) || TYPICAL.includes(address.replace(".html", ""));

async function respond(request, response, serve) {
  const url = new URL(request.url, "http://localhost");
  const { pathname } = url;
  const name = pathname.slice(SUB_PATH.length) || "index.html";
  const inSite = pathname.startsWith(SUB_PATH) && /^[\w.-]+$/.test(name);
  const body = inSite && serve(name, await readFile(new URL(name, DIST)).catch(() => null), url);
  // An address with `?policy=…` stands for a host that sends a policy of its own.
  if (url.searchParams.has("policy")) response.setHeader("Content-Security-Policy", url.searchParams.get("policy"));
  if (body) response.writeHead(200, { "Content-Type": MEDIA_TYPES[extname(name)] ?? "text/plain" }).end(body);
  else response.writeHead(404).end();
}

/** Starts the server. `serve(name, body, url)` may change what it sends. */
export async function host(serve = (name, body) => body) {
  const server = createServer((request, response) => respond(request, response, serve));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { base: `http://127.0.0.1:${server.address().port}${SUB_PATH}`, close };
}

function stopWaiting() {
  addEventListener("DOMContentLoaded", () => document.querySelectorAll("[data-awaits]").forEach((part) => part.removeAttribute("data-awaits")));
}

/** Starts the server, with `serve` as for `host`, and the browser. */
export async function launch({ serve } = {}) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
  const { base, close: closeServer } = await host(serve);

  /**
   * Opens a page in a fresh profile, runs `act(page)`, then fails if the console showed an error
   * or the page asked for anything outside the site.
   *
   * `options` are Playwright's for a context, and also `prepare(page)`, run before the page loads,
   * `expectedErrors`, a pattern for the console errors that a test brings about on purpose,
   * and `predicts`, without which nothing waits for a prediction.
   */
  async function visit(address, { prepare, expectedErrors, predicts, ...options }, act) {
    const context = await browser.newContext({ viewport: DESKTOP, serviceWorkers: "block", ...options });
    if (!predicts) await context.addInitScript(stopWaiting);
    const complaints = [];
    const complain = (text) => expectedErrors?.test(text) || complaints.push(text);
    context.on("console", (message) => message.type() === "error" && complain(message.text()));
    context.on("weberror", (error) => complain(String(error.error())));
    await context.route(
      (url) => !url.href.startsWith(base),
      (route) => {
        complaints.push(`a request outside the site: ${route.request().url()}`);
        return route.abort();
      },
    );
    try {
      const page = await context.newPage();
      await prepare?.(page);
      await page.goto(base + address);
      await act(page);
    } catch (error) {
      if (complaints.length > 0) console.error(complaints.join("\n"));
      throw error;
    } finally {
      await context.close();
    }
    assert.deepEqual(complaints, []);
  }

  async function close() {
    await browser.close();
    closeServer();
  }

  return { visit, close };
}

/** For a test file: one browser for all its tests. Returns `visit(address, options, act)`. */
export function useSite() {
  let site;
  before(async () => (site = await launch()));
  after(() => site?.close());
  return (address, options, act) => site.visit(address, options, act);
}

/** Scrolls to a lab and waits until it has an answer, or an error. Returns its locator. */
export async function settledLab(page, id, timeout = 30_000) {
  const lab = page.locator(`[data-lab="${id}"]`);
  await lab.scrollIntoViewIfNeeded({ timeout });
  await lab.and(page.locator(':is([data-state="ready"], [data-state="error"]):not([data-painting], [data-checking], [data-dragging])')).waitFor({ timeout });
  return lab;
}

/** The ids of a page's labs. */
export const labIds = (page) => page.locator("[data-lab]").evaluateAll((labs) => labs.map((lab) => lab.dataset.lab));
