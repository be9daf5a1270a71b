// `./dev shots PAGE… [--lab ID] [--width PIXELS] [--theme light|dark]` writes screenshots to target/shots/.
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { parseArgs } from "node:util";
import { DESKTOP, PHONE, labIds, launch, pages, settledLab } from "./harness.mjs";

const FOLDER = "target/shots";
const TILE_HEIGHT = 1500;
const LAB_TIMEOUT = 5000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { lab: { type: "string" }, width: { type: "string" }, theme: { type: "string" } },
});
const names = (positionals.length > 0 ? positionals : pages()).map((name) => name.replace(/\.html$/, ""));
const widths = values.width ? [Number(values.width)] : [DESKTOP.width, PHONE.width];
const themes = values.theme ? [values.theme] : ["light", "dark"];

async function save(subject, name, options) {
  const path = `${FOLDER}/${name}.png`;
  await subject.screenshot({ path, ...options });
  console.log(path);
}

async function shoot(page, stem) {
  await page.evaluate(() => document.fonts.ready);
  for (const id of values.lab ? [values.lab] : await labIds(page)) {
    await settledLab(page, id, LAB_TIMEOUT).catch(() => console.error(`the lab ${id} is missing or not ready`));
  }
  if (values.lab) return save(page.locator(`[data-lab="${values.lab}"]`), `${stem}-${values.lab}`);

  const isOldTile = (file) => file.startsWith(stem) && /^-\d+\.png$/.test(file.slice(stem.length));
  for (const file of readdirSync(FOLDER).filter(isOldTile)) rmSync(`${FOLDER}/${file}`);
  await page.evaluate(() => scrollTo(0, 0));
  const { width } = page.viewportSize();
  const height = await page.evaluate(() => document.documentElement.scrollHeight);
  for (let tile = 0; tile * TILE_HEIGHT < height; tile++) {
    const clip = { x: 0, y: tile * TILE_HEIGHT, width, height: TILE_HEIGHT };
    await save(page, `${stem}-${String(tile + 1).padStart(2, "0")}`, { fullPage: true, clip });
  }
}

mkdirSync(FOLDER, { recursive: true });
const site = await launch();
try {
  for (const name of names) {
    for (const width of widths) {
      for (const colorScheme of themes) {
        const options = { viewport: { ...DESKTOP, width }, colorScheme };
        await site.visit(`${name}.html`, options, (page) => shoot(page, `${name}-${width}-${colorScheme}`));
      }
    }
  }
} finally {
  await site.close();
}
