// Marking receipts: the class's marks, the files that did not count, and each question's commonest slips.
import { button, causeOf, counted, download, find, make, onFiles, say } from "./parts.js";
import { attach } from "./press.js";

/**
 * @typedef {{ prompt: string, right: number, slips: [html: string, students: number][] }} Summary
 * @typedef {{ title: string | null, table: string[][], csv: string, questions: Summary[], passed_over: [file: string, why: string][] }} Marked
 */

const LARGEST_MB = 50;
/** Of all the files together. */
const MOST_BYTES = 200e6;

/** @param {string[][]} table */
function marksTable([headings, ...rows]) {
  // The last column names the file, which only the CSV has room for.
  /** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
  const row = (tag, cells) => make("tr", {}, ...cells.slice(0, -1).map((cell) => make(tag, {}, cell)));
  const table = make("table", {}, make("thead", {}, row("th", headings)), make("tbody", {}, ...rows.map((cells) => row("td", cells))));
  return make("div", { className: "marks-table", tabIndex: 0, role: "region", ariaLabel: "Marks" }, table);
}

/**
 * The wasm made the HTML here, with the students' words escaped.
 * @param {Summary} summary
 * @param {number} index
 * @param {number} students
 */
function questionSummary({ prompt, right, slips }, index, students) {
  const rows = slips.map(([innerHTML, count]) => make("li", {}, make("b", {}, counted(count, "student")), make("div", { innerHTML })));
  return make(
    "section",
    { className: "summary" },
    make("h3", {}, `Question ${index + 1}`, make("span", { className: "aside" }, `${right} of ${students} right`)),
    make("div", { className: "asked", innerHTML: prompt }),
    rows.length > 0 ? make("ul", {}, ...rows) : make("p", { className: "aside" }, "No wrong tries."),
  );
}

/**
 * @param {Marked} marked
 * @param {() => void} clear
 */
function results({ title, table, csv, questions, passed_over }, clear) {
  const students = Math.max(0, table.length - 1);
  const save = button("Download marks as CSV", () => download(`${title} marks`, ".csv", csv), { className: "primary", hidden: students === 0 });
  /** @type {HTMLElement[]} */
  const parts = [make("header", {}, make("h2", {}, title ?? "Nothing could be marked"), button("Clear", clear), save)];
  if (passed_over.length > 0) {
    const rows = passed_over.map(([file, why]) => make("li", {}, make("b", {}, file), `: ${why}.`));
    const list = make("ul", { tabIndex: 0 }, ...rows);
    parts.push(make("div", { className: "note warning passed-over" }, `${counted(rows.length, "file")} did not count:`, list));
  }
  if (students > 0) {
    const heading = make("h2", {}, "The commonest slips");
    const remark = make("p", { className: "aside" }, "Each question and slip is shown with one set of numbers. Every wrong try counts, even if a later one was right.");
    parts.push(marksTable(table), heading, remark, ...questions.map((summary, index) => questionSummary(summary, index, students)));
  }
  return parts;
}

/**
 * @param {HTMLElement} room
 * @param {import("./press.js").Press} press
 * @param {import("./drafts.js").Drafts} homeworks
 */
export function openMarking(room, press, homeworks) {
  /** @type {import("./press.js").Attachment[]} all that has been dropped, since a class's receipts may come in parts */
  let files = [];
  const [notice, shown] = [find(room, "[data-notice]"), find(room, "[data-results]")];

  const clear = () => {
    files = [];
    shown.replaceChildren();
    notice.replaceChildren();
    find(room, "[data-receipts]").focus();
  };

  /** @param {File[]} dropped */
  async function drop(dropped) {
    say(notice, "plain", `Marking ${counted(files.length + dropped.length, "file")}…`);
    for (const file of dropped) {
      const isRoom = files.reduce((sum, { bytes }) => sum + bytes.length, 0) < MOST_BYTES;
      files.push(isRoom ? await attach(file, LARGEST_MB) : { name: file.name, bytes: new Uint8Array(), trouble: "too much has been dropped at once" });
    }
    try {
      /** @type {{ reply: Marked }} */
      const { reply } = await press.ask({ mark: homeworks.all().map(({ text }) => text) }, files);
      shown.replaceChildren(...results(reply, clear));
      say(notice, reply.table.length > 1 ? "good" : "plain", `${counted(Math.max(0, reply.table.length - 1), "student")} marked.`);
    } catch (error) {
      clear();
      say(notice, "failure", `Nothing was marked: ${causeOf(error)}.`);
    }
  }

  onFiles(find(room, "[data-receipts]"), drop);
  return { drop };
}
