// What writing a lesson and setting homework share: drafts, files, the preview and its faults, and the zip.
import { Drafts } from "./drafts.js";
import { button, causeOf, counted, download, find, make, onFiles, say } from "./parts.js";
import { Stopped } from "./press.js";
import { Preview } from "./preview.js";

/**
 * @typedef {import("./press.js").Press} Press
 * @typedef {import("./press.js").Made} Made
 * @typedef {import("./press.js").Fault} Fault
 * @typedef {import("./drafts.js").Draft} Draft
 *
 * @typedef {object} Subject what is being written
 * @property {"lesson" | "homework"} kind
 * @property {string} ending of its file's name
 * @property {() => string} text
 * @property {() => string} title
 * @property {(text: string) => void} show throws, with a clause, if the text is not one of its kind
 * @property {(made: Made) => void} onMade
 * @property {(line: number) => HTMLElement} place names where a fault is
 */

/** The preview is made again once typing has paused for so long. */
const PAUSE_MS = 200;
const MOST_FAULTS_SHOWN = 50;
const FLAWS = { damaged: "damaged, and left as it is", newer: "from a newer Slopewise" };
const MAY_BE_ERASED =
  "Drafts stay in this browser. It may erase them, and Safari does after seven days without a visit, so save a file to be safe.";

export class Desk {
  #room;
  #press;
  #subject;
  #preview;
  #timer = 0;
  /** Counts changes, so that a preview knows when it is out of date. */
  #edition = 0;
  #isMaking = false;

  /**
   * @param {HTMLElement} room
   * @param {Press} press
   * @param {Subject} subject
   */
  constructor(room, press, subject) {
    this.#room = room;
    this.#press = press;
    this.#subject = subject;
    this.#preview = new Preview(find(room, ".preview"));
    this.drafts = new Drafts(subject.kind);
    this.notice = find(room, "[data-notice]");
    onFiles(find(room, "[data-open]"), ([file]) => this.openFile(file));
    find(room, "[data-save]").onclick = () => download(subject.title(), subject.ending, subject.text());
    find(room, "[data-zip]").onclick = () => this.#downloadZip();
    find(room, "[data-drafts]").onclick = () => this.#showDrafts(find(room, ".tray").hidden);
    addEventListener("storage", () => this.#showDrafts(!find(room, ".tray").hidden));
  }

  /** @param {string} opening what a first visit shows */
  resume(opening) {
    try {
      this.#subject.show(this.drafts.resume() ?? opening);
    } catch (error) {
      this.#subject.show(opening);
      say(this.notice, "warning", `A draft here cannot be opened: ${causeOf(error)}. It has been left as it is, under Drafts.`);
    }
    this.#refresh(0);
  }

  /** Keeps what the lecturer has changed. Emptying the page ends a draft rather than erasing it. */
  changed() {
    const text = this.#subject.text();
    if (text.trim()) this.drafts.write(text, this.#subject.title());
    else this.#offerBack(this.drafts.turnTo(text));
    this.#refresh(PAUSE_MS);
  }

  /**
   * Shows other text. The present draft stays among the drafts.
   * @param {string} text
   * @param {Draft} [draft] that it comes from
   */
  replace(text, draft) {
    this.#subject.show(text);
    const left = this.drafts.turnTo(text, draft);
    this.#offerBack(left?.text === text ? undefined : left);
    this.#showDrafts(false);
    this.#preview.forget();
    this.#refresh(0);
  }

  /** @param {File} file */
  async openFile(file) {
    try {
      this.replace(await this.#press.text(file));
    } catch (error) {
      say(this.notice, "failure", `Cannot open ${file.name}: ${causeOf(error)}. Nothing has changed.`);
    }
  }

  /** @param {Draft | undefined} left */
  #offerBack(left) {
    this.notice.replaceChildren();
    if (left) say(this.notice, "plain", `“${left.title}” is kept under Drafts. `, button("Go back to it", () => this.#reopen(left)));
  }

  /** @param {Draft} draft */
  #reopen(draft) {
    try {
      this.replace(draft.text, draft);
    } catch (error) {
      say(this.notice, "failure", `Cannot open “${draft.title}”: ${causeOf(error)}.`);
    }
    find(this.#room, "[data-drafts]").focus();
  }

  /** @param {Draft} draft */
  #delete(draft) {
    this.drafts.remove(draft);
    const undo = button("Undo", () => {
      this.drafts.put(draft);
      this.notice.replaceChildren();
      this.#showDrafts(true);
    });
    say(this.notice, "plain", `Deleted “${draft.title}”. `, undo);
    this.#showDrafts(true);
    undo.focus();
  }

  /** @param {boolean} isOpen */
  #showDrafts(isOpen) {
    const tray = find(this.#room, ".tray");
    tray.hidden = !isOpen;
    find(this.#room, "[data-drafts]").ariaExpanded = String(isOpen);
    const trouble = find(this.#room, "[data-trouble]");
    if (!this.drafts.hasUnkept()) trouble.replaceChildren();
    else if (!trouble.firstChild) say(trouble, "warning", "This browser’s storage is full or blocked, so your draft is not being kept. Save it as a file.");
    if (!isOpen) return;
    /** @param {Draft} draft */
    const row = (draft) => {
      const { title, text, saved, issued, flaw } = draft;
      const when = new Date(saved).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
      return make(
        "li",
        {},
        flaw ? make("span", {}, title) : button(title, () => this.#reopen(draft)),
        make("span", { className: "aside" }, flaw ? FLAWS[flaw] : `${issued ? "downloaded " : ""}${when}`),
        button("Save", () => download(title, this.#subject.ending, text), { ariaLabel: `Save ${title}` }),
        button("Delete", () => this.#delete(draft), { ariaLabel: `Delete ${title}` }),
      );
    };
    const rows = this.drafts.all().map(row);
    const words = rows.length > 0 ? MAY_BE_ERASED : "Whatever you change is kept here by itself.";
    tray.replaceChildren(make("ul", {}, ...rows), make("p", { className: "aside" }, words));
  }

  /** @param {number} delay */
  #refresh(delay) {
    this.#showDrafts(!find(this.#room, ".tray").hidden);
    this.#edition++;
    find(this.#room, ".preview").dataset.status = "waiting";
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#make(), delay);
  }

  /** @param {string} verb */
  #request(verb) {
    return { [verb + (this.#subject.kind === "lesson" ? "Lesson" : "Homework")]: this.#subject.text() };
  }

  async #make() {
    if (this.#isMaking) return;
    this.#isMaking = true;
    const edition = this.#edition;
    const isOutdated = () => edition !== this.#edition;
    /** @type {Made} */
    const made = await this.#press.ask(this.#request("preview"), [], isOutdated).then(
      ({ reply }) => reply,
      (error) => ({ html: "", questions: [], faults: [{ line: error instanceof Stopped ? error.place : null, message: causeOf(error) }] }),
    );
    if (made.html) await this.#preview.show(made.html);
    this.#isMaking = false;
    if (isOutdated()) return void this.#make();
    this.#subject.onMade(made);
    this.#showFaults(made.faults);
    find(this.#room, ".preview").dataset.status = made.html ? "ready" : "stale";
  }

  /** @param {Fault[]} faults */
  #showFaults(faults) {
    /** @param {Fault} fault */
    const row = ({ line, message }) =>
      make("li", {}, line === null ? "" : this.#subject.place(line), make("span", {}, message[0].toUpperCase() + message.slice(1)));
    const rows = faults.slice(0, MOST_FAULTS_SHOWN).map(row);
    if (faults.length > rows.length) rows.push(make("li", {}, `And ${counted(faults.length - rows.length, "more mistake")}.`));
    find(this.#room, ".faults").replaceChildren(rows.length > 0 ? make("ul", { tabIndex: 0 }, ...rows) : make("p", {}, "No mistakes."));
  }

  async #downloadZip() {
    const [text, title] = [this.#subject.text(), this.#subject.title()];
    const isHomework = this.#subject.kind === "homework";
    say(this.notice, "plain", "Packing…");
    try {
      download(title, ".zip", await this.#press.zip(this.#request("zip")));
      // Receipts are marked against the homework exactly as it was handed out.
      if (isHomework) this.drafts.write(text, title, true);
      const next = isHomework
        ? "Upload it as a SCORM package, or unpack it on a web server. Keep it: receipts are marked against it."
        : "Unpack it on any web server, in a folder of its own. It does not run from a folder that is opened as files.";
      say(this.notice, "good", `The zip is downloaded. ${next}`);
    } catch (error) {
      say(this.notice, "failure", `The ${this.#subject.kind} was not packed: ${causeOf(error)}.`);
    }
  }
}
