// Writing a lesson in the composer: the preview, mistakes, drafts, files and the zip.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileOf, openRoom, unzip, useHosts } from "./composer.mjs";
import { SCOPE } from "./harness.mjs";
import { openLab } from "./lab.mjs";
import { openQuestion } from "./question.mjs";

const visit = useHosts();
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const TANK = read("../../docs/authoring.md").split("````markdown\n")[1].split("````")[0];
const lesson = (title, body) => `+++\ntitle = "${title}"\ndescription = "A test."\n+++\n\n${body}\n`;
const draftTitles = async (room) => {
  if (await room.root.locator(".tray").isHidden()) await room.press("Drafts");
  return room.root.locator(".tray li > :first-child").allInnerTexts();
};

test("the guide's lesson is written, tried in the preview, downloaded, and worked from its own folder", async () => {
  let zip;
  await visit("compose.html", {}, async (page) => {
    const room = await openRoom(page, "write");
    await room.write(TANK.replace("-k sqrt(y)", "-k sqirt(y)").replace("\\sqrt{y}.", "\\sqirt{y}."));
    const lineOf = (text) => TANK.split("\n").findIndex((line) => line.includes(text)) + 1;
    const faults = await room.faults();
    assert.deepEqual(faults.map((fault) => Number(fault.match(/\d+/))), [lineOf("$$"), lineOf("y' = -k sqrt")]);
    assert.deepEqual(await room.root.locator(".faulty").allTextContents(), ["$$y' = -k \\sqirt{y}.$$", "y' = -k sqirt(y)"]);
    await room.preview.getByRole("heading", { name: "Torricelli’s law" }).waitFor();
    await room.press("Download zip");
    await room.root.getByText("was not packed: it has mistakes").waitFor();

    await room.write(TANK);
    assert.deepEqual(await room.faults(), []);
    await room.preview.locator('[data-lab][data-state="ready"]').waitFor();
    await room.preview.locator("[data-field]").fill("2.343");
    await room.preview.getByRole("button", { name: "Check" }).click();
    await room.write(TANK.replace("Water leaves", "Water rushes out"));
    await room.preview.getByText("Water rushes out").waitFor();
    assert.equal(await room.preview.locator("[data-question]").getAttribute("data-state"), "right", "new prose restarted the page");
    assert.deepEqual(await page.evaluate(() => Object.keys(localStorage).filter((key) => !/composer|persist/.test(key))), []);
    zip = await room.save("Download zip");
  });
  assert.equal(zip.name, "a-draining-tank.zip");
  const files = unzip(zip.buffer);
  assert.ok(![...files.keys()].some((name) => /^(compose|kit)/.test(name)));
  await visit("", { files }, async (page) => {
    const lab = await openLab(page, "tank");
    assert.match(await lab.notes(), /t = 7\.6\b/);
    await lab.enter("set:k", "1");
    assert.match(await lab.notes(), /t = 3\.8\b/);
    const question = await openQuestion(page, "half-empty");
    await question.root.locator("[data-field]").fill("2");
    assert.equal(await question.check(), "wrong");
    await question.root.getByText("The flow slows").waitFor();
    await question.root.locator("[data-field]").fill("8 - 4 sqrt(2)");
    assert.equal(await question.check(), "right");
    await page.reload();
    await page.getByText("Solved", { exact: true }).waitFor();
    await page.getByRole("link", { name: "Open in the playground" }).click();
    assert.match(await (await openLab(page, "playground")).root.locator('[name="text"]').inputValue(), /sqrt\(y\)/);
    for (const name of ["playground.html", "language.html", "index.html"]) {
      await page.goto(new URL(name, page.url()).href);
      const links = await page.locator("a[href]:visible").evaluateAll((all) => all.map((link) => link.href.split("#")[0]));
      for (const link of new Set(links)) assert.ok(files.has(link.split("/").pop()), `${name} links to ${link}`);
    }
  });
});

test("nothing in an opened lesson runs, even with no content security policy", () =>
  visit("compose.html", { bypassCSP: true }, async (page) => {
    const room = await openRoom(page, "write");
    const image = "<img src=x onerror=top.ran++>";
    const question = (rest) => `\`\`\`question\nid = "q"\nkind = "choice"\nhints = ["a"]\nsolution = "b"\n${rest}\n\`\`\``;
    const lab = (rest) => `\`\`\`lab\nid = "a"\nmodel = "y' = -y; y(0) = 1 # ${image}"\n${rest}\n[[view]]\nkind = "time"\n\`\`\``;
    const refused = [
      "<script>top.ran = 1</script>",
      `Inline ${image} HTML`,
      "<!-- a --><iframe srcdoc='<script>top.ran=1</script>'></iframe><!-- b -->",
      "[link](javascript:top.ran=1)",
      "[link](<JaVa&#9;Script&colon;top.ran=1>)",
      "<javascript:top.ran=1>",
      "![picture](x)",
      `::: example ${image}`,
      lab(`title = "${image}"`),
      lab(`title = "A"\npresets = [["${image}", ""]]`),
      question(`prompt = "[link](javascript:top.ran=1)"\noptions = [{ text = "a", right = true, says = "b" }]`),
      question(`prompt = "A"\noptions = [["${image}", true, "b"]]`),
    ];
    const harmless = [`$\\text{${image}}$ and H<sub>2</sub>O <!-- a note -->`, lab('title = \'`" onmouseover="top.ran=1`\'')];
    await room.root.locator("[data-open]").setInputFiles(fileOf("theirs.md", lesson(image, [...harmless, ...refused].join("\n\n"))));
    await room.preview.getByRole("heading", { name: image }).waitFor();
    await room.settled();
    const faults = (await room.faults()).filter((fault) => !fault.includes("never closed"));
    assert.equal(faults.length, refused.length, faults.join("\n"));
    await room.preview.locator('[data-lab][data-state="ready"]').waitFor();
    assert.equal(await room.preview.locator("main :is(img, iframe, [onerror], [onmouseover], a[href*=script i], script:not([src]))").count(), 0);
    assert.deepEqual([await room.preview.locator("main p sub").innerText(), await page.evaluate(() => window.ran)], ["2", undefined]);
  }));

test("drafts outlast a reload, a fresh start, a second tab and a deletion, and go to and from files", () =>
  visit("compose.html", {}, async (page) => {
    let room = await openRoom(page, "write");
    const [first, second, third] = ["First", "Second", "Third"].map((title) => lesson(title, "Café, θ and $x^2$."));
    await room.write(first);
    const other = await page.context().newPage();
    await other.goto(page.url());
    const beside = await openRoom(other, "write");
    assert.equal(await beside.editor.inputValue(), first);
    await beside.write(second);
    await other.close();
    await page.reload();
    room = await openRoom(page, "write");
    assert.equal(await room.editor.inputValue(), first);

    await room.root.getByLabel("Start from").selectOption({ label: "A blank page" });
    await room.press("Go back to it");
    assert.deepEqual([await room.editor.inputValue(), await draftTitles(room)], [first, ["Second", "First"]]);
    await room.press("Delete Second");
    await room.press("Undo");
    const saved = await room.save("Save Second");
    assert.deepEqual([saved.name, String(saved.buffer)], ["second.md", second]);

    const picker = room.root.locator("[data-open]");
    await picker.setInputFiles(fileOf("notepad.md", Buffer.from(`\ufeff${third.replaceAll("\n", "\r\n")}`, "utf16le")));
    await room.preview.getByRole("heading", { name: "Third" }).waitFor();
    await picker.setInputFiles(fileOf("paper.pdf", "%PDF-1.7"));
    await room.root.getByText("Cannot open paper.pdf: it is a PDF").waitFor();
    assert.equal(String((await room.save("Save as .md")).buffer), third);
  }));

test("a draft of version 1 opens, one that cannot be read is left alone, and a full storage is reported", () =>
  visit("about.html", {}, async (page) => {
    const stem = `${SCOPE}slopewise.composer/lesson/`;
    const stored = { [`${stem}1`]: read("fixtures/draft-1.json"), [`${stem}2`]: '{"vers', [`${stem}3`]: '{"version":2}' };
    await page.evaluate((entries) => Object.assign(localStorage, entries), stored);
    await page.goto(new URL("compose.html", page.url()).href);
    const room = await openRoom(page, "write");
    await room.preview.getByRole("heading", { name: "Kept since version 1" }).waitFor();
    assert.equal((await draftTitles(room)).length, 3);
    await page.evaluate(() => {
      for (let size = 1 << 20, count = 0; size >= 1; count++) {
        try {
          localStorage.setItem(`filler ${count}`, "x".repeat(size));
        } catch {
          size >>= 1;
        }
      }
    });
    await room.write(lesson("Unkept", "Words."));
    await room.root.getByText("your draft is not being kept").waitFor();
    page.once("dialog", (dialog) => dialog.accept());
    await page.reload();
    assert.equal(await (await openRoom(page, "write")).editor.inputValue(), lesson("Unkept", "Words."));
    assert.deepEqual(await page.evaluate((keys) => keys.map((key) => localStorage[key]), Object.keys(stored)), Object.values(stored));
  }));

test("a lesson of the course is a start, and the playground adds a lab to it as it stands", () =>
  visit("compose.html", {}, async (page) => {
    const room = await openRoom(page, "write");
    await room.root.getByLabel("Start from").selectOption({ label: "1. Rates of change" });
    await room.settled();
    await room.preview.getByRole("heading", { name: "Rates of change" }).waitFor();
    const [playground] = await Promise.all([page.waitForEvent("popup"), room.root.getByRole("link", { name: "Make a lab" }).click()]);
    const lab = await openLab(playground, "playground");
    await lab.enter("text", "# Van der Pol\nmu = 1 in 0..4\nx' = y; y' = mu (1 - x^2) y - x\nx(0) = 2; y(0) = 0\nt in 0..20");
    await lab.enter("set:mu", "2.5");
    await lab.root.getByLabel("Nullclines", { exact: true }).check();
    await playground.getByRole("link", { name: "Add as a lab" }).click();
    await room.root.getByText("The lab has been added").waitFor();
    await room.settled();
    assert.deepEqual(await room.faults(), []);
    const added = room.preview.locator('[data-lab="van-der-pol"][data-state="ready"]');
    assert.equal(await added.locator('[name="set:mu"]').inputValue(), "2.5");
    assert.ok(await added.getByLabel("Nullclines", { exact: true }).isChecked());
    const text = await room.editor.inputValue();
    await page.reload();
    assert.equal(await (await openRoom(page, "write")).editor.inputValue(), text);
  }));

test("a block that would take minutes is given up once it is changed", () =>
  visit("compose.html", {}, async (page) => {
    const room = await openRoom(page, "write");
    const slow = TANK.replace('sqrt(y); y(0) = 4"', 'sqrt(y); y(0) = 4; z\' = cos(9e4 t); z(0) = 0"');
    assert.notEqual(slow, TANK);
    await room.editor.fill(slow);
    await page.waitForTimeout(1000);
    assert.equal(await room.root.locator(".preview").getAttribute("data-status"), "waiting");
    await room.editor.fill(lesson("Mended", "Fine $x$."));
    await room.preview.getByRole("heading", { name: "Mended" }).waitFor({ timeout: 20_000 });
  }));
