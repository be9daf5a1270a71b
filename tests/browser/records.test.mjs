// The traffic project, with files chosen as a student chooses them.
import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, truncate, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();

async function choose(lab, file, words) {
  await lab.root.locator("[data-file]").setInputFiles(file);
  await lab.root.getByText(words).first().waitFor();
}

const csv = (text, encoding) => ({ name: "road.csv", mimeType: "text/csv", buffer: Buffer.from(text, encoding) });

test("a spreadsheet's file is asked about, plotted and saved, and goes nowhere", () =>
  visit("project.html", {}, async (page) => {
    const lab = await openLab(page, "records");
    const simulated = await lab.picture();
    const sent = [];
    page.on("request", (request) => request.method() !== "GET" && sent.push(request.url()));
    const rows = "07:00:00,5;1;72;4\r\n07:00:02,7;1;72;4\r\n07:00:03,0;1;;4\r\n";
    await choose(lab, csv(`\ufeffMy road\r\nTIME;Lane;Speed;Length (m)\r\n${rows}`, "utf16le"), "does not say everything");
    await lab.root.getByLabel("speed in").selectOption({ label: "km/h" });
    await lab.root.getByText("The median gap is 2.00 s").waitFor();
    assert.match(await lab.text(".file-notes"), /1 row left out: 1 because the speed is missing/);
    assert.notEqual(await lab.picture(), simulated);

    const [saved] = await Promise.all([page.waitForEvent("download"), lab.press("close-gaps-by-time-of-day.csv")]);
    assert.match(await readFile(await saved.path(), "utf8"), /\r\n07:00,1,0.0,100.0\r\n$/);
    assert.deepEqual(sent, []);
  }));

test("a long file shows progress, and one past the limit is refused", () =>
  visit("project.html", {}, async (page) => {
    const lab = await openLab(page, "records");
    const rows = Array.from({ length: 400_000 }, (_, k) => `${(k * 2.2).toFixed(1)},1,72,4`);
    await lab.root.evaluate((root) => {
      const note = () => (root.dataset.progressed ||= root.querySelector("progress").value > 0 ? "yes" : "");
      new MutationObserver(note).observe(root.querySelector("progress"), { attributes: true });
    });
    await choose(lab, csv(`time_s,lane,speed_kmh,length_m\n${rows.join("\n")}`), "400,000 vehicles");
    assert.equal(await lab.root.getAttribute("data-progressed"), "yes");

    const folder = await mkdtemp(join(tmpdir(), "slopewise-"));
    const huge = join(folder, "huge.csv");
    await writeFile(huge, "");
    await truncate(huge, 100_000_001);
    await choose(lab, huge, "limit of 100 MB").finally(() => rm(folder, { recursive: true }));
    assert.equal(await lab.root.locator("canvas").count(), 0);
  }));
