// Works the composer as a lecturer does, and serves what it downloads.
import { readFileSync } from "node:fs";
import { after, before } from "node:test";
import { inflateRawSync } from "node:zlib";
import { launch } from "./harness.mjs";

/** As `useSite`. With the option `files`, a map by name, the host has only those. */
export function useHosts() {
  let [site, hosted] = [];
  before(async () => (site = await launch({ serve: (name, body) => (hosted ? hosted.get(name) : body) })));
  after(() => site?.close());
  return (address, { files, ...options }, act) => {
    hosted = files;
    return site.visit(address, options, act);
  };
}

/** The files of an archive, by its central directory. */
export function unzip(bytes) {
  const [files, end] = [new Map(), bytes.lastIndexOf("PK\x05\x06")];
  for (let at = bytes.readUInt32LE(end + 16); at < end; ) {
    const [name, extra, comment] = [28, 30, 32].map((offset) => bytes.readUInt16LE(at + offset));
    const entry = bytes.readUInt32LE(at + 42);
    const start = entry + 30 + bytes.readUInt16LE(entry + 26) + bytes.readUInt16LE(entry + 28);
    const packed = bytes.subarray(start, start + bytes.readUInt32LE(at + 20));
    files.set(bytes.toString("utf8", at + 46, at + 46 + name), bytes.readUInt16LE(at + 10) ? inflateRawSync(packed) : packed);
    at += 46 + name + extra + comment;
  }
  return files;
}

export async function downloadBy(page, act) {
  const [file] = await Promise.all([page.waitForEvent("download", { timeout: 90_000 }), act()]);
  return { name: file.suggestedFilename(), mimeType: "application/octet-stream", buffer: readFileSync(await file.path()) };
}

export const fileOf = (name, contents) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(contents) });

export async function openRoom(page, name) {
  await page.locator(".composer[data-ready]").waitFor();
  await page.locator(`.rooms [href="#${name}"]`).click();
  const root = page.locator(`[data-room="${name}"]`);
  const settled = () => root.locator('.preview:not([data-status="waiting"])').waitFor({ timeout: 90_000 });
  const press = (words) => root.getByRole("button", { name: words, exact: true }).click();
  if (name !== "marks") await settled();
  return {
    root,
    settled,
    press,
    preview: root.frameLocator("iframe:not(.arriving)"),
    editor: root.locator("textarea"),
    faults: () => root.locator(".faults li").allInnerTexts(),
    save: (words) => downloadBy(page, () => press(words)),
    async write(text) {
      await root.locator("textarea").fill(text);
      await settled();
    },
  };
}

/** Sets a homework of `questions`, each a lesson's heading, a question's id and its marks, and gives its zip. */
export async function setHomework(page, { title, hintCost, tries, questions }) {
  const room = await openRoom(page, "homework");
  await room.root.getByLabel("Title").fill(title);
  await room.root.getByLabel("Each hint costs").fill(String(hintCost));
  for (const [index, [lesson, id, marks]] of questions.entries()) {
    const shelf = room.root.locator("details", { has: page.locator("summary", { hasText: lesson }) });
    if ((await shelf.getAttribute("open")) === null) await shelf.locator("summary").click();
    await shelf.locator(`[value="${id}"]`).check();
    await room.root.getByLabel(`Question ${index + 1}: marks`).fill(String(marks));
    await room.root.getByLabel(`Question ${index + 1}: tries`).fill(String(tries));
  }
  await room.settled();
  return room.save("Download zip");
}
