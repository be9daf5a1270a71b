// Small pieces of page that the composer's rooms share.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {...(Node | string)} children strings stay text
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {ParentNode} within
 * @param {string} selector
 */
export const find = (within, selector) => /** @type {HTMLInputElement} */ (within.querySelector(selector));

/**
 * @param {string} words
 * @param {() => unknown} onclick
 * @param {object} [more] further properties
 */
export const button = (words, onclick, more = {}) => make("button", { type: "button", className: "quiet", onclick, ...more }, words);

/**
 * @param {Element} place
 * @param {"plain" | "good" | "warning" | "failure"} tone
 * @param {...(Node | string)} words
 */
export function say(place, tone, ...words) {
  const dismiss = button("×", () => place.replaceChildren(), { ariaLabel: "Dismiss" });
  place.replaceChildren(make("p", { className: `note ${tone}` }, make("span", {}, ...words), dismiss));
}

/** @param {unknown} error */
export const causeOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {string} title
 * @param {string} ending
 * @param {BlobPart} contents
 */
export function download(title, ending, contents) {
  const stem = title.toLowerCase().replace(/[’']/g, "").replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80).replace(/^-|-$/g, "");
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  make("a", { href, download: (stem || "untitled") + ending }).click();
  // Some browsers read the file only once a place has been chosen for it.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}

/**
 * @param {HTMLInputElement} input
 * @param {(files: File[]) => unknown} take
 */
export function onFiles(input, take) {
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    // Otherwise the same file, mended, could not be chosen again.
    input.value = "";
    if (files.length > 0) take(files);
  });
}
