// The service worker: one visit is enough, and a new release takes over whole.
import assert from "node:assert/strict";
import { test } from "node:test";
import { labIds, launch, pages } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const release = (page) => page.locator('meta[name="release"]').getAttribute("content");

/** Runs `act(page, host)` once the course is stored. Setting `host.serve(name, body)` changes what the host sends. */
async function afterOneVisit(act, address = "about.html") {
  const host = { serve: (name, body) => body, asked: [] };
  const site = await launch({ serve: (name, body) => host.asked.push(name) && host.serve(name, body) });
  const options = { serviceWorkers: "allow", expectedErrors: /not of this release|fetching the script/ };
  await site
    .visit(address, options, async (page) => {
      // Being ready comes a moment before the worker takes this page over.
      await page.waitForFunction(() => navigator.serviceWorker.controller);
      await act(page, host);
    })
    .finally(site.close);
}

/** Looks for a new release, and gives the state in which its worker ends. */
const update = (page) =>
  page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    while (!["activated", "redundant"].includes(installing.state)) {
      await new Promise((resolve) => (installing.onstatechange = resolve));
    }
    return installing.state;
  });

test("after one visit every page, the labs, their worker and the search need no host", () =>
  afterOneVisit(async (page, host) => {
    assert.deepEqual(host.asked.filter((name) => /^(compose|kit|homework)/.test(name)), []);
    host.serve = () => null;
    const open = (address) => page.goto(new URL(address, page.url()).href);
    const stored = pages().filter((name) => name !== "compose.html");
    const statuses = await page.evaluate((names) => Promise.all(names.map(async (name) => (await fetch(name)).status)), stored);
    assert.deepEqual(new Set(statuses), new Set([200]));

    await open("euler.html");
    assert.equal(await (await openLab(page, (await labIds(page))[0])).state(), "ready");
    const long = () => window.slopewise.solve("y' = cos(t); y(0) = 0", { method: "rk4", step: 1e-5, at: [10] });
    assert.ok(Math.abs((await page.evaluate(long)).rows[0][1] - Math.sin(10)) < 1e-9);
    await open("search.html?q=stiff");
    await page.locator(".search-results a").first().waitFor();
  }));

const toolsAreStored = (page) =>
  page.evaluate(async () => {
    const { toolsWasm, toolsGlue } = document.querySelector("[data-tools-wasm]").dataset;
    while (!(await caches.match(toolsWasm)) || !(await caches.match(toolsGlue))) await new Promise((wake) => setTimeout(wake, 50));
  });

test("a first lesson fetches no tools, and from the next page on files need no host", { timeout: 120_000 }, () =>
  afterOneVisit(async (page, host) => {
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await openLab(page, (await labIds(page))[0]);
    assert.ok(host.asked.includes("playground.html") && !host.asked.some((name) => name.startsWith("tools")));
    await page.reload();
    await toolsAreStored(page);

    host.serve = () => null;
    await page.goto(new URL("playground.html", page.url()).href);
    const lab = await openLab(page, "playground");
    const [file] = await Promise.all([page.waitForEvent("download"), lab.press("Model as a SciPy script")]);
    assert.equal(file.suggestedFilename(), "model.py");
  }, "euler.html"));

test("a release is taken up only when all of it is there, and open pages keep their own files", () =>
  afterOneVisit(async (page, host) => {
    const old = await release(page);
    const styles = await page.locator('link[rel="stylesheet"]').getAttribute("href");
    const renamed = "styles.0123456789.css";
    const next = (name, body) => {
      if (name === renamed) return "body { margin: 7px }";
      if (name === styles) return null;
      return /\.html$|^offline/.test(name) ? String(body).replaceAll(old, "fedcba9876").replace(styles, renamed) : body;
    };

    host.serve = (name, body) => (name === "fly.html" || name === "euler.html" ? body : next(name, body));
    assert.equal(await update(page), "redundant");
    host.serve = next;
    assert.equal(await update(page), "activated");
    assert.equal(await page.evaluate(async (name) => (await fetch(name)).status, styles), 200);

    host.serve = () => null;
    await page.reload();
    assert.equal(await release(page), "fedcba9876");
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).margin), "7px");
  }));
