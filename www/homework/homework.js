// A homework's page: who is working, whether their marks are being saved, and handing in. The wasm marks the answers.
import { inBrowser, nowhere, tabStudent } from "./keeper.js";
import { connect, findApi } from "./platform.js";

/**
 * @typedef {import("./keeper.js").Keeper} Keeper
 *
 * @typedef {object} Work what wasm-bindgen makes of crates/web/src/homework.rs
 * @property {(index: number, field: number, text: string) => void} enter
 * @property {(index: number) => void} check
 * @property {(index: number) => void} hint
 * @property {() => void} submit
 * @property {() => boolean} is_submitted
 * @property {() => Uint32Array} unfinished
 * @property {() => number} marks
 * @property {() => number} percent
 * @property {(room: number) => string} suspended
 * @property {(room: number) => Uint32Array} shortened
 * @property {(title: string, saved: string) => string} receipt
 * @property {() => void} free
 *
 * @typedef {{ open: (root: Element, student: string, suspended: string) => Work }} Opener
 */

/** Typing is saved once it has paused for so long. */
const PAUSE_MS = 1500;
/** @type {Record<string, string>} */
const UNREADABLE = {
  damaged: "Your saved work cannot be read. It has been left as it is, and marks are not being saved.",
  newer: "Your work was saved by a newer Slopewise. It has been left as it is, and marks are not being saved.",
  foreign: "What is saved here is from another homework or student. It has been left as it is, and marks are not being saved.",
};

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const paper = find("[data-homework]");
const questions = [...paper.querySelectorAll("[data-marks]")];
const title = find("h1").textContent ?? "";
const stem = `${new URL(".", location.href).pathname} slopewise.homework/${paper.dataset.homework}`;

/**
 * @param {"good" | "plain" | "warning" | "failure"} tone
 * @param {string} words
 */
function say(tone, words) {
  const note = find("[data-saving]");
  note.className = `note ${tone}`;
  // The same words again would be read out again.
  if (note.textContent !== words) note.textContent = words;
}

/** @param {Uint32Array} numbers */
const named = (numbers) => `question${numbers.length > 1 ? "s" : ""} ${numbers.join(", ")}`;

/**
 * @param {string} name
 * @param {() => void} act
 */
const onPress = (name, act) => document.querySelectorAll(`[data-do="${name}"]`).forEach((button) => button.addEventListener("click", act));

/**
 * @param {Work} work
 * @param {string} student
 */
function downloadReceipt(work, student) {
  const text = work.receipt(title, new Date().toISOString().replace(/\.\d+/, ""));
  const name = `${title} ${student}`.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(-80);
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.receipt.txt` }).click();
}

/**
 * @param {Work} work
 * @param {Keeper} keeper
 * @param {boolean} isAsking whether the student has pressed Submit once
 */
function showStanding(work, keeper, isAsking) {
  const [isSubmitted, open] = [work.is_submitted(), work.unfinished()];
  const needsReceipt = !keeper.isMarked || !find(".remedies").hidden;
  find("[data-student]").textContent = keeper.student;
  find("[data-score]").textContent = `${isSubmitted ? "Submitted: " : ""}${work.marks()} of ${paper.dataset.total}`;
  const left = open.length > 0 ? `You can still answer ${named(open)}. ` : "";
  find("[data-closing]").textContent = isSubmitted
    ? `You have submitted, with ${work.percent()}%. ${needsReceipt ? "Hand in your receipt: without it, your lecturer has no mark." : "The platform has your mark."}`
    : isAsking
      ? `${left}Answers that you have typed will be checked. After that nothing can be changed.`
      : `Submitting ends the homework and shows the solutions.${needsReceipt ? " It also downloads the receipt to hand in." : ""}`;
  find("[data-do=submit]").hidden = isSubmitted || isAsking;
  find("[data-do=confirm]").hidden = find("[data-do=cancel]").hidden = isSubmitted || !isAsking;
}

/**
 * Passes what the student does in a question to the wasm.
 * @param {() => Work} work
 * @param {() => void} onTyping
 * @param {() => void} onAnswer
 */
function wireQuestions(work, onTyping, onAnswer) {
  questions.forEach((question, index) => {
    /** @param {"check" | "hint"} name */
    const press = (name) => {
      work()[name](index);
      if (!question.contains(document.activeElement) || document.activeElement?.matches(":disabled")) {
        /** @type {HTMLElement | null} */ (question.querySelector("[data-press=check]"))?.focus();
      }
      onAnswer();
    };
    question.addEventListener("input", ({ target }) => {
      const field = /** @type {HTMLInputElement} */ (target);
      work().enter(index, Number(field.dataset.field), field.value);
      onTyping();
    });
    question.addEventListener("click", ({ target }) => {
      const name = /** @type {Element} */ (target).closest("[data-press]")?.getAttribute("data-press");
      if (name === "check" || name === "hint") press(name);
    });
    question.addEventListener("keydown", (event) => {
      const { key, ctrlKey, metaKey, isComposing, target } = /** @type {KeyboardEvent} */ (event);
      const isChecking = /** @type {Element} */ (target).matches(ctrlKey || metaKey ? "[data-field]" : "input");
      if (key !== "Enter" || isComposing || !isChecking) return;
      event.preventDefault();
      press("check");
    });
  });
}

/**
 * @param {Opener} opener
 * @param {Keeper} keeper
 * @param {Work} work
 */
function sit(opener, keeper, work) {
  let [hasScore, isUnsaved, timer] = [work.percent() > 0 || work.is_submitted(), false, 0];

  function save() {
    clearTimeout(timer);
    timer = 0;
    try {
      // Merely opening the homework must not put a nought in the platform's marks.
      keeper.save({ suspended: work.suspended(keeper.room), percent: hasScore ? work.percent() : null, isSubmitted: work.is_submitted() });
      isUnsaved = false;
      const long = work.shortened(keeper.room);
      if (long.length === 0) say(keeper.isMarked ? "good" : "plain", keeper.promise);
      else say("warning", `${keeper.promise} What you typed in ${named(long)} is too long to keep, so only the mark is.`);
    } catch (error) {
      isUnsaved = true;
      say("failure", `Marks are not being saved: ${/** @type {Error} */ (error).message}. Download a receipt before you leave.`);
    }
    find(".remedies").hidden = !isUnsaved;
    showStanding(work, keeper, false);
  }

  const saveAnswer = () => {
    hasScore = true;
    save();
  };
  const saveSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  };
  /** @param {boolean} isAsking */
  const ask = (isAsking) => {
    showStanding(work, keeper, isAsking);
    find(isAsking ? "[data-do=cancel]" : "[data-do=submit]").focus();
  };

  wireQuestions(() => work, saveSoon, saveAnswer);
  onPress("retry", save);
  onPress("receipt", () => downloadReceipt(work, keeper.student));
  onPress("submit", () => ask(true));
  onPress("cancel", () => ask(false));
  onPress("confirm", () => {
    work.submit();
    saveAnswer();
    find("#handing-in").focus();
    if ((isUnsaved || !keeper.isMarked) && !("preview" in paper.dataset)) downloadReceipt(work, keeper.student);
  });
  // A second tab must not give a second set of tries.
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== keeper.key || !newValue) return;
    const theirs = opener.open(paper, keeper.student, newValue);
    work.free();
    work = theirs;
    showStanding(work, keeper, false);
  });
  addEventListener("beforeunload", (event) => isUnsaved && hasScore && event.preventDefault());
  document.addEventListener("visibilitychange", () => timer && save());
  addEventListener("pagehide", () => (timer || isUnsaved) && save(), { capture: true });

  for (const part of [paper, find(".score"), find(".handing-in")]) part.hidden = false;
  find("[data-do=leave]").hidden = !keeper.key;
  save();
}

/**
 * Work that cannot be read is written over only if the student asks for that.
 * @param {Opener} opener
 * @param {Keeper} keeper
 */
function begin(opener, keeper) {
  find(".signing").hidden = true;
  let work;
  try {
    work = opener.open(paper, keeper.student, keeper.saved);
  } catch (cause) {
    say("failure", UNREADABLE[String(cause)] ?? UNREADABLE.damaged);
    find(".afresh").hidden = cause === "newer";
    onPress("afresh", () => {
      find(".afresh").hidden = true;
      sit(opener, keeper, opener.open(paper, keeper.student, ""));
    });
  }
  if (work) sit(opener, keeper, work);
  // After the last save, which `sit` has asked for already.
  addEventListener("pagehide", () => {
    try {
      keeper.finish?.();
    } catch {
      // The platform has gone, and so is the page.
    }
  });
}

/**
 * @param {Opener} opener
 * @param {(student: string) => Keeper} keeperFor
 */
function askForId(opener, keeperFor) {
  find(".signing").hidden = false;
  find(".signing").addEventListener("submit", (event) => {
    event.preventDefault();
    begin(opener, keeperFor(/** @type {HTMLInputElement} */ (find("#student")).value.trim()));
    find("#main").focus({ preventScroll: true });
  });
}

/** @param {Opener} opener */
function start(opener) {
  if ("preview" in paper.dataset) return begin(opener, nowhere("A student"));
  const api = findApi();
  if (api) {
    let keeper;
    try {
      keeper = connect(api);
    } catch (error) {
      const cause = /** @type {Error} */ (error).message;
      say("failure", `Marks are not being saved: ${cause}. Open the homework again, or type your id, work here and hand in a receipt.`);
      return askForId(opener, (student) => nowhere(student, cause));
    }
    return begin(opener, keeper);
  }
  onPress("leave", () => {
    tabStudent(stem, "");
    location.reload();
  });
  if (tabStudent(stem)) return begin(opener, inBrowser(stem, tabStudent(stem)));
  say("plain", "No learning platform was found, so marks are not being sent anywhere. You will download a receipt to hand in.");
  askForId(opener, (student) => {
    tabStudent(stem, student);
    return inBrowser(stem, student);
  });
}

// The platform's session ended when the page was left, so one that comes back from the history begins again.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
const boot = /** @type {HTMLElement & { loading: Promise<{ Homework: Opener }>, cause: () => string }} */ (find("script[data-wasm]"));
boot.loading.then(
  ({ Homework }) => start(Homework),
  () => say("failure", `Marks are not being saved. This homework ${boot.cause()}`),
);
