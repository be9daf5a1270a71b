// A homework from the composer: under a platform, with none, and its receipts marked.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { scrollingFaults, violations } from "./audit.mjs";
import { downloadBy, fileOf, openRoom, setHomework, unzip, useHosts } from "./composer.mjs";
import { PHONE } from "./harness.mjs";
import { zip } from "./workbook.mjs";

const visit = useHosts();
const TITLE = `Week 1: <b>R&D</b> "rates"`;
const MARKS = [2, 3, 1, 4, 10];
const OWN = "Your lesson";
/** Three come from the template that the composer opens with, and one of those is a choice, the same for all. */
const QUESTIONS = [[OWN, "drinkable"], [OWN, "warming"], [OWN, "long-run"], ["2. Linear", "varying-coefficient"], ["Euler’s method", "by-hand"]];
let handout;

/** The zip, and its files beside those of a platform. */
async function handedOut() {
  if (handout) return handout;
  await visit("compose.html", {}, async (page) => {
    await openRoom(page, "write");
    const questions = QUESTIONS.map((question, index) => [...question, MARKS[index]]);
    const file = await setHomework(page, { title: TITLE, hintCost: 25, tries: 2, questions });
    const read = (path) => readFileSync(new URL(path, import.meta.url));
    const platform = [["platform.html", read("platform.html")], ["scorm12.js", read("../../node_modules/scorm-again/dist/scorm12.js")]];
    handout = { file, own: unzip(file.buffer), files: new Map([...unzip(file.buffer), ...platform]), storageState: await page.context().storageState() };
  });
  return handout;
}

/** Runs in the page: `entriesFor(index, isRight)` answers the variant that a question shows. */
function learnAnswers() {
  const unpack = (question) => {
    const bytes = Uint8Array.from(atob(question.querySelector("script").textContent), (sign) => sign.charCodeAt(0));
    const { pieces, variants } = JSON.parse(new TextDecoder().decode(bytes.subarray(bytes.findIndex((byte) => byte < 128) + 1)));
    return variants.map((runs) => {
      const { prompt, task } = JSON.parse(runs.flatMap(([start, length]) => pieces.slice(start, start + length)).join(""));
      return { words: Object.assign(document.createElement("div"), { innerHTML: prompt }).textContent, task };
    });
  };
  let known;
  window.entriesFor = (index, isRight) => {
    const questions = [...document.querySelectorAll("[data-marks]")];
    known ??= questions.map(unpack);
    const { Blanks, Formulas, Choice } = known[index].find(({ words }) => words === questions[index].querySelector(".prompt").textContent).task;
    if (Choice) return [String(Choice.findIndex(({ right }) => right === isRight))];
    if (Formulas) return Formulas.answers.map((text) => (isRight ? text : `1.1(${text}) + 0.013`));
    return Blanks.blanks.map(({ answer, slips }) => String(isRight ? answer : (slips[0]?.[0] ?? answer + 1)));
  };
}

/** `within` is the homework's page or frame. */
function student(within) {
  const question = (index) => within.locator("[data-marks]").nth(index);
  const press = (name) => within.getByRole("button", { name, exact: true }).last().click();
  const type = async (index, isRight) => {
    await question(index).locator(".prompt").waitFor();
    const entries = await question(index).evaluate((_, pair) => window.entriesFor(...pair), [index, isRight]);
    if (index === 2) return question(index).locator(`[value="${entries[0]}"]`).check();
    for (const [field, text] of entries.entries()) await question(index).locator(`[data-field="${field}"]`).fill(text);
  };
  return {
    question,
    press,
    type,
    hears: (words) => within.locator("[data-saving]", { hasText: words }).waitFor(),
    score: () => within.locator("[data-score]").innerText(),
    prompts: () => within.locator(".prompt").allTextContents(),
    async answer(index, isRight) {
      await type(index, isRight);
      await question(index).getByRole("button", { name: "Check" }).click();
      assert.equal(await question(index).getAttribute("data-state"), isRight ? "right" : "wrong");
    },
    async submit() {
      await press("Submit…");
      await press("Submit now");
    },
  };
}

/** `act` gets a platform whose server keeps only what was committed. */
async function onPlatform(act) {
  const { files } = await handedOut();
  const server = { records: {}, isDown: false };
  const prepare = async (page) => {
    await page.addInitScript(learnAnswers);
    await page.context().route("**/commit", (route) => {
      if (server.isDown) return route.fulfill({ status: 503, json: { result: "false", errorCode: 101 } });
      const { cmi } = route.request().postDataJSON();
      server.records[cmi.core.student_id] = cmi;
      return route.fulfill({ json: { result: "true", errorCode: 0 } });
    });
  };
  await visit("platform.html", { files, prepare, expectedErrors: /503/ }, (page) => {
    const open = async (id, more = {}) => {
      const { suspend_data = "", core: { lesson_status, score } = {} } = server.records[id] ?? {};
      const core = { student_id: id, ...(lesson_status && { lesson_status, score, entry: "resume" }) };
      await page.evaluate((cmi) => window.enter(cmi), { core, suspend_data, ...more });
      return student(page.frameLocator("iframe").frameLocator("iframe"));
    };
    const close = async () => {
      await page.frames().at(-1).goto("about:blank");
      assert.ok(await page.evaluate(() => window.API.isTerminated()));
    };
    return act({ page, server, open, close });
  });
}

test("the package has a manifest at its root that lists its files and one launch page", async () => {
  const { own, files } = await handedOut();
  assert.deepEqual([...own.keys()].filter((name) => /\.html$|^compose|^kit/.test(name)), ["index.html"]);
  assert.doesNotMatch(String(own.get("index.html")), /Worked solution|excess/);
  await visit("index.html", { files }, async (page) => {
    const read = (xml) => {
      const manifest = new DOMParser().parseFromString(xml, "application/xml");
      const all = (tag, name) => [...manifest.querySelectorAll(tag)].map((part) => (name ? part.getAttribute(name) : part.textContent));
      return [all("schemaversion"), all("title"), all("resource", "href"), all("resource", "adlcp:scormtype"), all("file", "href").sort()];
    };
    const listed = [...own.keys()].filter((name) => name !== "imsmanifest.xml").sort();
    assert.deepEqual(await page.evaluate(read, String(own.get("imsmanifest.xml"))), [["1.2"], [TITLE, TITLE], ["index.html"], ["sco"], listed]);
    assert.equal(await page.locator("h1").innerText(), TITLE);
  });
});

test("under a platform, two students of one browser each close midway, resume and submit", () =>
  onPlatform(async ({ page, server, open, close }) => {
    const core = (id) => [server.records[id].core.score.raw, server.records[id].core.lesson_status];
    let ada = await open("ada");
    await ada.hears("being saved to the platform");
    assert.deepEqual(core("ada"), ["", "incomplete"]);
    const prompts = await ada.prompts();
    await ada.answer(0, false);
    await ada.answer(0, true);
    assert.deepEqual(core("ada"), ["10", "incomplete"]);
    await ada.question(1).getByRole("button", { name: "Hint (costs 0.75)" }).click();
    await ada.answer(2, false);
    await ada.question(3).locator("[data-field]").fill("half typed θ");
    await close();
    assert.equal(await page.evaluate(() => window.API.cmi.core._exit), "suspend");

    const bob = await open("bob");
    await bob.hears("being saved to the platform");
    assert.notDeepEqual(await bob.prompts(), prompts);
    assert.deepEqual([await bob.score(), await bob.question(3).locator("[data-field]").inputValue()], ["0 of 20", ""]);
    await bob.answer(4, true);
    await close();

    ada = await open("ada");
    await ada.hears("being saved to the platform");
    assert.deepEqual([await ada.prompts(), await ada.score()], [prompts, "2 of 20"]);
    assert.equal(await ada.question(3).locator("[data-field]").inputValue(), "half typed θ");
    await ada.question(2).getByText("1 try left").waitFor();
    await ada.answer(1, true);
    await ada.type(4, true);
    assert.equal(await ada.question(0).locator(".solution").count(), 0);
    await ada.submit();
    assert.deepEqual([core("ada"), core("bob")], [["71.25", "completed"], ["50", "incomplete"]]);
    await close();

    ada = await open("ada");
    await ada.question(3).getByText("Worked solution").last().waitFor();
    assert.ok(await ada.question(3).locator("[data-field]").isDisabled());
    assert.deepEqual(await page.evaluate(() => [localStorage.length, sessionStorage.length]), [0, 0]);
  }));

test("a platform that refuses or stops answering is reported at once, and a receipt can be had", () =>
  onPlatform(async ({ page, server, open }) => {
    const ada = await open("ada");
    await ada.answer(0, true);
    server.isDown = true;
    await ada.answer(1, true);
    await ada.hears("Marks are not being saved: the platform refused");
    const { receipt } = JSON.parse((await downloadBy(page, () => ada.press("Download a receipt"))).buffer);
    assert.deepEqual([receipt.attempt.student, receipt.attempt.answers[1].right, server.records.ada.core.score.raw], ["ada", true, "10"]);
    server.isDown = false;
    await ada.press("Try saving again");
    await ada.hears("being saved to the platform");
    assert.equal(server.records.ada.core.score.raw, "25");

    await ada.question(3).locator("[data-field]").fill("θ".repeat(1900));
    await ada.hears("question 4 is too long to keep");
    assert.ok(server.records.ada.suspend_data.length <= 4096);
    await page.evaluate(() => (window.API.LMSCommit = null));
    await downloadBy(page, ada.submit);
    await ada.hears("the platform has stopped answering");

    const bob = await open("bob", { suspend_data: server.records.ada.suspend_data });
    await bob.hears("from another homework or student");
    assert.equal(server.records.bob, undefined);
    await bob.press("Start afresh");
    assert.equal(await bob.score(), "0 of 20");
    await (await open("")).hears("Marks are not being saved: the platform gave no student id");
  }));

test("with no platform, work is kept under each id, a second tab gives no more tries, and it suits a phone", async () => {
  const { files } = await handedOut();
  await visit("index.html", { files, viewport: PHONE, prepare: (page) => page.context().addInitScript(learnAnswers) }, async (page) => {
    const signIn = async (tab, id) => {
      await tab.getByLabel("Your student id").fill(id);
      await tab.keyboard.press("Enter");
      await student(tab).hears("Your work stays in this browser");
      return student(tab);
    };
    const ada = await signIn(page, "AB 123");
    await ada.answer(0, false);
    const other = await page.context().newPage();
    await other.goto(page.url());
    await (await signIn(other, "ab123")).answer(1, true);
    await ada.question(1).getByText("3 of 3 marks").waitFor();
    await page.reload();
    await ada.question(0).getByText("1 try left").waitFor();
    assert.deepEqual([...(await violations(page)), ...(await scrollingFaults(page))], []);
    assert.equal((await downloadBy(page, ada.submit)).name, "Week-1-b-R-D-b-rates-AB-123.receipt.txt");
    await ada.press("Change student");
    assert.equal(await (await signIn(page, "cd456")).score(), "0 of 20");
  });
});

test("120 receipts, with no two papers alike, give the right CSV, and bad files stop nothing", async () => {
  const { file, files, storageState } = await handedOut();
  const ids = Array.from({ length: 118 }, (_, index) => `s${2026001 + 7 * index}`).concat("=1+1", "<i>Zoë, \"Z\"</i>");
  // Each question is left, missed, right at the second try, right after a hint, or right at once.
  const plans = ids.map((_, index) => MARKS.map((__, question) => (index * (question + 2) + Math.floor(index / 5)) % 5));
  let sat;
  await visit("index.html", { files, prepare: (page) => page.addInitScript(learnAnswers) }, async (page) => {
    const sitAll = async ([students, title]) => {
      const { Homework } = await document.querySelector("[data-wasm]").loading;
      return students.map(([id, plan]) => {
        const work = Homework.open(document.querySelector("[data-homework]"), id, "");
        const early = work.receipt(title, "2026-12-01T08:00:00Z");
        plan.forEach((way, index) => {
          if (way === 3) work.hint(index);
          for (const isRight of [[], [false], [false, true], [true], [true]][way]) {
            window.entriesFor(index, isRight).forEach((text, field) => work.enter(index, field, text));
            work.check(index);
          }
        });
        work.submit();
        const paper = [...document.querySelectorAll(".prompt")].map((prompt) => prompt.textContent).join();
        return { paper, early, text: work.receipt(title, "2026-12-01T09:00:00Z") };
      });
    };
    sat = await page.evaluate(sitAll, [ids.map((id, index) => [id, plans[index]]), TITLE]);
  });
  assert.equal(new Set(sat.map(({ paper }) => paper)).size, 120);

  const receipts = sat.map(({ text }, index) => fileOf(`${index}.txt`, text));
  receipts[1].buffer = Buffer.from(`\ufeff${JSON.stringify(JSON.parse(sat[1].text), null, 2).replaceAll("\n", "\r\n")}`, "utf16le");
  const handedIn = fileOf("class.zip", zip(Object.fromEntries(sat.slice(100, 110).map(({ text }, index) => [`student ${index}/r.txt`, text]))));
  const bad = [
    [fileOf("cut.txt", sat[2].text.slice(0, 150)), "damaged or cut short"],
    [fileOf("again.txt", sat[3].text), "repeats the answers of s2026022"],
    [fileOf("early.txt", sat[4].early), "more than one receipt, and the first submitted counts"],
    [fileOf("edited.txt", sat[6].text.replace(ids[6], "s1")), "edited"],
    [fileOf("other.txt", readFileSync(new URL("../fixtures/receipt-1.txt", import.meta.url))), "for another homework"],
    [fileOf("<b>essay.pdf", "%PDF-1.7"), "not a receipt"],
    [fileOf("empty.txt", ""), "empty"],
  ];
  const cell = (text) => (/[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text.replace(/^=/, "'="));
  const expected = ids.map((id, index) => {
    const each = plans[index].map((way, question) => MARKS[question] * [0, 0, 1, 0.75, 1][way]);
    const total = each.reduce((sum, marks) => sum + marks);
    return [cell(id), ...each, total, 5 * total, "2026-12-01T09:00:00Z", ""].join();
  });
  const drop = async (page, dropped, count) => {
    const room = await openRoom(page, "marks");
    await room.root.locator("[data-receipts]").setInputFiles(dropped);
    await room.root.getByText(`${count} marked.`).waitFor({ timeout: 90_000 });
    return room;
  };

  await visit("compose.html#marks", { storageState }, async (page) => {
    const room = await drop(page, [...receipts.slice(0, 100), ...bad.map(([one]) => one), handedIn, ...receipts.slice(110)], "120 students");
    const [headings, ...rows] = String((await room.save("Download marks as CSV")).buffer).trimEnd().split("\r\n");
    assert.equal(headings, "\ufeffStudent,Q1 (of 2),Q2 (of 3),Q3 (of 1),Q4 (of 4),Q5 (of 10),Total (of 20),Percent,Saved,Remarks,File");
    assert.deepEqual(rows.map((row) => row.replace(/,[^,]*$/, "")).sort(), expected.sort());
    const named = await room.root.locator(".passed-over li").allInnerTexts();
    assert.equal(named.length, bad.length);
    for (const [{ name }, why] of bad) assert.ok(named.some((line) => line.startsWith(name) && line.includes(why)), `${name} in ${named}`);
    const slipped = plans.filter(([way]) => way === 1 || way === 2).length;
    assert.match(await room.root.locator(".summary li").first().innerText(), new RegExp(`^${slipped} students\\s+It is the excess`));
    assert.deepEqual([await room.root.locator("td i").count(), await violations(page)], [0, []]);
  });
  await visit("compose.html#marks", {}, async (page) => {
    const room = await drop(page, receipts.slice(0, 2), "0 students");
    await room.root.getByText("drop the homework’s zip file here too").first().waitFor();
    await drop(page, [file], "2 students");
  });
});
