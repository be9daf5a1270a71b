// The composer's drafts. Each has an entry of its own, and a tab writes only over what it wrote itself.
// `docs/authoring.md` describes the format.

/**
 * @typedef {object} Draft
 * @property {string} key
 * @property {string} title
 * @property {string} text what is stored, as it is, if that cannot be read
 * @property {number} saved milliseconds since 1970
 * @property {boolean} [issued] it has been handed out, and so is never written over
 * @property {"damaged" | "newer"} [flaw]
 */

const VERSION = 1;
const FOLDER = new URL(".", location.href).pathname;
/** The playground notes the same, since Firefox puts the question to the reader. */
const ASKED_TO_PERSIST = `${FOLDER} slopewise.asked-to-persist`;

/**
 * @template T
 * @param {() => T} use
 * @returns {T | undefined} nothing if the storage is blocked or full
 */
function tried(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {string} stored
 * @returns {Draft}
 */
function read(key, stored) {
  const { version, title, text, saved, issued } = tried(() => JSON.parse(stored)) ?? {};
  if (version === VERSION && typeof text === "string") return { key, title: String(title), text, saved: Number(saved), issued };
  return { key, title: "A draft that cannot be read", text: stored, saved: 0, flaw: version > VERSION ? "newer" : "damaged" };
}

export class Drafts {
  /** @type {Draft | undefined} the one that this tab writes to, as it last saw it */
  #own;
  /** @type {Map<string, Draft>} those that the storage would not take, which last as long as the page */
  #unkept = new Map();
  #stem;

  /** @param {"lesson" | "homework"} kind */
  constructor(kind) {
    this.#stem = `${FOLDER} slopewise.composer/${kind}/`;
    addEventListener("beforeunload", (event) => this.hasUnkept() && event.preventDefault());
  }

  hasUnkept() {
    return this.#unkept.size > 0;
  }

  /** The latest first. */
  all() {
    const entries = tried(() => Object.entries(localStorage)) ?? [];
    const kept = entries.filter(([key]) => key.startsWith(this.#stem) && !this.#unkept.has(key));
    return [...kept.map(([key, stored]) => read(key, stored)), ...this.#unkept.values()].sort((a, b) => b.saved - a.saved);
  }

  /** What this tab showed before a reload, or else the latest draft, on which another tab may be at work. */
  resume() {
    const noted = read("", tried(() => sessionStorage.getItem(this.#stem)) ?? "");
    if (noted.flaw) return this.all().find((draft) => !draft.flaw)?.text;
    // The note's title is the key of its draft, if the text is work and not merely something opened.
    this.#own = this.all().find(({ key, text }) => key === noted.title && text === noted.text);
    if (noted.title && !this.all().some(({ text }) => text === noted.text)) this.write(noted.text, "Recovered draft");
    return noted.text;
  }

  /**
   * This tab now shows other text. Changes to it go to `draft`, or else start a new one.
   * @param {string} text
   * @param {Draft} [draft]
   * @returns {Draft | undefined} the one that was left
   */
  turnTo(text, draft) {
    const left = this.#own;
    // Another tab may have deleted or changed it.
    if (left && !this.all().some((each) => each.text === left.text)) this.put({ ...left, key: this.#freshKey() });
    this.#own = draft;
    this.#note(text);
    return left;
  }

  /**
   * @param {string} text
   * @param {string} title
   * @param {boolean} [issued]
   */
  write(text, title, issued) {
    const own = this.#own;
    const stored = own && (this.#unkept.get(own.key) ?? read(own.key, tried(() => localStorage.getItem(own.key)) ?? ""));
    const isOurs = own && stored?.text === own.text && (!stored.issued || (issued && text === own.text));
    this.#own = { key: isOurs ? own.key : this.#freshKey(), title, text, saved: Date.now(), issued };
    this.put(this.#own);
    this.#note(text);
  }

  /** @param {Draft} draft */
  put({ key, flaw, ...record }) {
    const isKept = tried(() => {
      localStorage.setItem(key, flaw ? record.text : JSON.stringify({ version: VERSION, ...record }));
      return true;
    });
    if (isKept) this.#unkept.delete(key);
    else this.#unkept.set(key, { key, flaw, ...record });
    tried(() => {
      if (localStorage.getItem(ASKED_TO_PERSIST)) return;
      localStorage.setItem(ASKED_TO_PERSIST, "1");
      navigator.storage.persist().catch(() => {});
    });
  }

  /** @param {Draft} draft */
  remove({ key, text }) {
    this.#unkept.delete(key);
    tried(() => localStorage.removeItem(key));
    if (this.#own?.key !== key) return;
    this.#own = undefined;
    this.#note(text);
  }

  #freshKey() {
    return this.#stem + crypto.getRandomValues(new Uint32Array(2)).join("-");
  }

  /** @param {string} text */
  #note(text) {
    // An older note would bring back older text, so it goes even if the new one does not fit.
    tried(() => sessionStorage.removeItem(this.#stem));
    tried(() => sessionStorage.setItem(this.#stem, JSON.stringify({ version: VERSION, title: this.#own?.key ?? "", text })));
  }
}
