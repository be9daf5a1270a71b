// Searches the course's sections as the reader types.

/** @typedef {{ address: string, page: string, heading: string, text: string }} Entry */

const MOST_RESULTS = 30;
const EXCERPT_LENGTH = 220;

const form = /** @type {HTMLFormElement} */ (document.querySelector("form[data-index]"));
const field = /** @type {HTMLInputElement} */ (form.querySelector("input"));
const tally = /** @type {HTMLElement} */ (document.querySelector(".search-tally"));
const list = /** @type {HTMLElement} */ (document.querySelector(".search-results"));

/**
 * Small letters with no accents, and a space for any other sign. Every character keeps its place.
 * @param {string} text
 */
const plain = (text) =>
  text.replace(/[^a-z0-9]/g, (sign) => (/\p{L}/u.test(sign) ? sign.normalize("NFD").toLowerCase()[0] : " "));

/**
 * Where words start with `word`.
 * @param {string} text made plain
 * @param {string} word
 */
const places = (text, word) => [...` ${text}`.matchAll(new RegExp(` ${word}`, "g"))].map(({ index }) => index);

/**
 * @param {string} tag
 * @param {(string | Node)[]} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * The text round the first match, with the matches marked.
 * @param {string} text
 * @param {string[]} words
 */
function excerpt(text, words) {
  const first = [words.join(" "), ...words].map((word) => places(plain(text), word)[0]).find((at) => at !== undefined) ?? 0;
  const start = first < 70 ? 0 : text.indexOf(" ", first - 70) + 1;
  const end = text.indexOf(" ", start + EXCERPT_LENGTH);
  const shown = `${start > 0 ? "… " : ""}${end < 0 ? text.slice(start) : `${text.slice(start, end)} …`}`.replaceAll("… …", "…");
  const isMatch = (/** @type {string} */ piece) => words.some((word) => plain(piece).startsWith(word));
  return shown.split(/([\p{L}\p{N}]+)/u).map((piece) => (isMatch(piece) ? element("mark", piece) : piece));
}

/**
 * 0 unless the entry has every word.
 * @param {Entry} entry made plain
 * @param {string[]} words
 */
function score({ page, heading, text }, words) {
  /** @param {string} word */
  const weight = (word) =>
    6 * places(heading, word).length + 2 * places(page, word).length + Math.log2(1 + places(text, word).length);
  const weights = words.map(weight);
  return weights.includes(0) ? 0 : weights.reduce((sum, each) => sum + each, 2 * weight(words.join(" ")));
}

/** @param {Entry[]} entries */
function listen(entries) {
  const searched = entries.map((entry) => ({ ...entry, page: plain(entry.page), heading: plain(entry.heading), text: plain(entry.text) }));
  const search = () => {
    // "Euler's" is Euler, and a plural finds its singular.
    const typed = plain(field.value.replace(/['’]s\b/g, "")).split(" ").filter(Boolean).slice(0, 12);
    const words = typed.map((word) => word.replace(/(.{3}[^s])s$/, "$1"));
    const scored = entries.map((entry, index) => ({ entry, points: words.length > 0 ? score(searched[index], words) : 0 }));
    const found = scored.filter(({ points }) => points > 0).sort((a, b) => b.points - a.points);
    const items = found.slice(0, MOST_RESULTS).map(({ entry }) => {
      const link = Object.assign(element("a", entry.heading), { href: entry.address });
      const page = Object.assign(element("span", entry.page), { className: "label" });
      return element("li", page, link, element("p", ...excerpt(entry.text, words)));
    });
    list.replaceChildren(...items);
    const count = found.length === 1 ? "1 section" : `${found.length} sections`;
    const summary = found.length > MOST_RESULTS ? `The best ${MOST_RESULTS} of ${count}.` : `${count}.`;
    tally.textContent = words.length === 0 ? "" : found.length > 0 ? summary : "No section has all of those words.";
    history.replaceState(null, "", field.value ? `?${new URLSearchParams({ q: field.value })}` : location.pathname);
  };
  field.addEventListener("input", search);
  search();
}

field.value ||= new URLSearchParams(location.search).get("q") ?? "";
form.addEventListener("submit", (event) => {
  event.preventDefault();
  list.querySelector("a")?.focus();
});
try {
  listen(await (await fetch(form.dataset.index ?? "")).json());
} catch {
  tally.textContent = "The index could not be loaded. Check your connection and reload the page.";
}
