// Memory while a lab plays and is dragged.
import { settledLab } from "../../tests/browser/harness.mjs";
import { figures, kilobytes, table, verdict } from "../report.mjs";
import { watchWasm } from "../site.mjs";

const [PAGE, LAB] = ["phase-plane.html", "pendulum"];
const READINGS = 5;
/** Growth under this share, after the first reading has let caches fill, counts as flat. */
const FLAT = 0.05;

async function read(page, debug) {
  await debug.send("HeapProfiler.collectGarbage");
  const { usedSize } = await debug.send("Runtime.getHeapUsage");
  const { nodes, jsEventListeners } = await debug.send("Memory.getDOMCounters");
  const wasm = await page.evaluate(() => ({
    wasm: window.watchedWasm.memory.buffer.byteLength,
    tables: Object.values(window.watchedWasm).reduce((sum, item) => sum + (item instanceof WebAssembly.Table ? item.length : 0), 0),
  }));
  return { ...wasm, heap: usedSize, nodes, listeners: jsEventListeners };
}

/** Plays for a second, then drags a slider to and fro with the mouse. */
async function work(page, lab, turn) {
  const play = lab.getByRole("button", { name: "Play", exact: true });
  if (await play.isVisible()) await play.click();
  await page.waitForTimeout(1000);
  const sliders = await lab.locator("input[data-slide]:visible").all();
  const slider = sliders[turn % sliders.length];
  await slider.hover();
  const { x, y, width, height } = await slider.boundingBox();
  await page.mouse.down();
  for (const share of [0.1, 0.9, 0.5]) await page.mouse.move(x + share * width, y + height / 2, { steps: 20 });
  await page.mouse.up();
}

export async function measure(site, { minutes }) {
  const readings = [];
  await site.visit(PAGE, { prepare: (page) => page.addInitScript(watchWasm) }, async (page) => {
    const [lab, debug] = [await settledLab(page, LAB), await page.context().newCDPSession(page)];
    const began = Date.now();
    for (let turn = 0; readings.length < READINGS; ) {
      const minute = (minutes * (readings.length + 1)) / READINGS;
      do await work(page, lab, turn++);
      while (Date.now() < began + 60_000 * minute);
      readings.push({ minute, drags: turn, ...(await read(page, debug)) });
    }
  });
  return readings;
}

export function report(readings) {
  const [first, last] = [readings[0], readings.at(-1)];
  const grown = (key) => last[key] > (1 + FLAT) * first[key];
  const [before, after] = [first, last].map(({ wasm, heap }) => wasm + heap);
  const rows = readings.map(({ minute, drags, wasm, heap, tables, nodes, listeners }) => [
    figures(minute),
    drags,
    ...[wasm, heap].map(kilobytes),
    tables,
    nodes,
    listeners,
  ]);
  return {
    tables: [table(["Minute", "Drags", "Wasm memory", "JavaScript heap", "Table entries", "DOM nodes", "Listeners"], rows)],
    verdicts: [
      verdict(
        "Memory under animation and dragging",
        "Flat",
        `${kilobytes(before)} at minute ${figures(first.minute)}, ${kilobytes(after)} at minute ${figures(last.minute)}`,
        after <= (1 + FLAT) * before && !["tables", "nodes", "listeners"].some(grown),
      ),
    ],
  };
}
