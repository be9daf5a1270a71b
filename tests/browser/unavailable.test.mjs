// Readers whose browser cannot run the labs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.mjs";

const visit = useSite();

async function assertEveryLabSays(page, words) {
  const notices = page.locator("[data-lab] .lab-unavailable:visible");
  assert.equal(await notices.count(), await page.locator("[data-lab]").count());
  for (const text of await notices.allTextContents()) assert.match(text, words);
}

test("without JavaScript a lesson can be found and read, formulas and all", () =>
  visit("index.html", { javaScriptEnabled: false }, async (page) => {
    await page.getByRole("link", { name: "Runge–Kutta", exact: true }).click();
    await page.getByRole("heading", { name: "Summary" }).waitFor();
    await assertEveryLabSays(page, /needs JavaScript/);
    assert.ok((await page.locator(".formula math:visible").count()) > 5);
    assert.doesNotMatch(await page.locator("main").innerText(), /\\[a-z]|\$|:::/);
  }));

test("without WebAssembly every lab says so, and solve rejects", () => {
  const prepare = (page) => page.addInitScript(() => delete window.WebAssembly);
  return visit("index.html", { prepare }, async (page) => {
    await page.waitForSelector('[data-lab][data-state="error"]');
    await assertEveryLabSays(page, /needs WebAssembly/);
    await assert.rejects(
      page.evaluate(() => window.slopewise.solve("y' = y; y(0) = 1")),
      /no WebAssembly/,
    );
  });
});

for (const [failure, files, answer] of [
  ["the wasm is missing", "**/*.wasm", (route) => route.fulfill({ status: 404 })],
  ["the wasm is damaged", "**/*.wasm", (route) => route.fulfill({ contentType: "application/wasm", body: "oops" })],
  ["the connection drops", "**/web-*.js", (route) => route.abort()],
]) {
  test(`when ${failure} every lab says so, and reloading is a way on`, () => {
    const prepare = (page) => page.route(files, answer, { times: 1 });
    return visit("index.html", { prepare, expectedErrors: /Failed to load resource/ }, async (page) => {
      await page.waitForSelector('[data-lab][data-state="error"]');
      await assertEveryLabSays(page, /could not be loaded/);

      const reloaded = page.waitForEvent("load");
      await page.getByRole("button", { name: "Reload the page" }).first().click();
      await reloaded;
      await page.waitForLoadState("networkidle");
      assert.equal(await page.locator('.lab-unavailable, [data-state="error"]').count(), 0);
    });
  });
}

test("a host that does not know the wasm media type still works", () => {
  const answer = async (route) => route.fulfill({ response: await route.fetch(), contentType: "text/plain" });
  return visit("index.html", { prepare: (page) => page.route("**/*.wasm", answer) }, async (page) => {
    await page.waitForLoadState("networkidle");
    assert.equal(await page.locator('.lab-unavailable, [data-state="error"]').count(), 0);
  });
});
