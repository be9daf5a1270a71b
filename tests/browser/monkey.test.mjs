// Seeded random use of the pages. SEED and MOVES vary it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { isCheckedClosely, pages, useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();
const SEED = Number(process.env.SEED ?? 1);
const MOVES = Number(process.env.MOVES ?? 25);
/** A page that has not come back from a move after this long is frozen. */
const FROZEN_MS = 20_000;

/** Park and Miller's generator. */
function dice(text) {
  let state = [...text].reduce((sum, sign) => (31 * sum + sign.charCodeAt(0)) % 2147483647, SEED) || 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** Runs in the page: uses one control, chosen and set by four numbers between 0 and 1. */
function useControl([which, how, across, down]) {
  const pick = (list, share) => list[Math.floor(share * list.length)];
  const controls = document.querySelectorAll("main :is(button:not([data-print]), input:not([type=file]), select, textarea, summary)");
  const control = pick([...controls].filter((one) => one.checkVisibility() && !/GIF/.test(one.textContent)), which);
  if (!control) return;
  control.scrollIntoView({ block: "center" });
  const odd = ["", "0", "-1", "1e308", "1e-300", "0,5", "1/0", "NaN", "<b>", "2.5", "999999", "(", "π/3"];
  if (control.matches("select")) control.selectedIndex = Math.floor(how * control.length);
  else if (control.matches("[type=range]")) control.value = Number(control.min) + how * (control.max - control.min);
  else if (control.matches("[type=text], [type=search]")) control.value = pick(odd, how);
  else if (control.matches("textarea")) {
    const at = Math.floor(across * control.value.length);
    control.setRangeText(pick([...odd, "^9", "'", "\n"], how), at, at + Math.floor(3 * down));
  } else return control.click();
  control.dispatchEvent(new Event("input", { bubbles: true }));
}

async function dragOnPlot(page, roll) {
  const canvases = page.locator("canvas:visible");
  const bounds = await canvases.evaluateAll((all, share) => {
    const canvas = all[Math.floor(share * all.length)];
    canvas?.scrollIntoView({ block: "center" });
    return canvas?.getBoundingClientRect().toJSON();
  }, roll());
  if (!bounds) return;
  const somewhere = () => page.mouse.move(bounds.x + roll() * bounds.width, bounds.y + roll() * bounds.height);
  await somewhere();
  await page.mouse.down();
  if (roll() < 0.5) await somewhere();
  await page.mouse.up();
}

async function move(page, roll) {
  const kind = roll();
  if (kind < 0.8) await page.evaluate(useControl, [roll(), roll(), roll(), roll()]);
  else if (kind < 0.93) await dragOnPlot(page, roll);
  else if (kind < 0.985) await page.setViewportSize({ width: 320 + Math.floor(1200 * roll()), height: 700 });
  else {
    await page.goto(new URL("about.html?away", page.url()).href);
    await page.goBack();
  }
}

for (const address of pages().filter(isCheckedClosely)) {
  test(`a monkey cannot crash or freeze ${address}`, () =>
    visit(address, { acceptDownloads: false, permissions: ["clipboard-write"] }, async (page) => {
      const roll = dice(address);
      await page.evaluate(() => window.slopewise.solve("y' = 0; y(0) = 0"));
      for (let count = 0; count < MOVES; count++) {
        let timer;
        const frozen = new Promise((_, reject) => (timer = setTimeout(reject, FROZEN_MS, new Error(`frozen at move ${count}`))));
        await Promise.race([move(page, roll), frozen]).finally(() => clearTimeout(timer));
      }
      assert.equal(await page.locator(".lab-unavailable").count(), 0);
      const { outcome } = await page.evaluate(() => window.slopewise.solve("y' = y^2; y(0) = 1"));
      assert.equal(outcome.kind, "blow-up");
    }));
}

test("a worker that is killed in mid-run gives a message, and the next edit is answered", () => {
  const keepWorkers = () => {
    window.Worker = class extends Worker {
      postMessage(...message) {
        super.postMessage(...message);
        window.lastWorker = this;
      }
    };
  };
  return visit("playground.html", { prepare: (page) => page.addInitScript(keepWorkers) }, async (page) => {
    const lab = await openLab(page, "playground");
    await lab.root.locator('[name="text"]').fill("x'' = -sin(x); x(0) = 1; x'(0) = 0; t in 0..1e9");
    await lab.root.locator("progress[value]").waitFor({ state: "attached" });
    await page.evaluate(() => window.lastWorker.terminate());
    await lab.root.getByText("background worker").waitFor();
    await lab.enter("text", "y' = -y; y(0) = 1");
    assert.equal(await lab.state(), "ready");
  });
});
