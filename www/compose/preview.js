// A made page, live in a frame. A change to its prose is patched in, and any other loads it again out of sight.
import { make } from "./parts.js";

/** What the page's scripts have taken charge of. */
const LIVE = "[data-lab], [data-question], [data-prediction], [data-follows], script, button";
/** A new frame is shown once its labs have drawn, or after this long. */
const LONGEST_WAIT_MS = 1000;

/** @param {Document} page */
const blocksOf = (page) => [...(page.querySelector("main")?.children ?? [])];

/** @param {Element[]} blocks */
const liveParts = (blocks) => blocks.flatMap((block) => (block.matches(LIVE) || block.querySelector(LIVE) ? [block.outerHTML] : [])).join("");

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Following a link would leave the preview with nothing to preview.
 * @param {MouseEvent} event
 */
function openLinksAside(event) {
  const link = /** @type {Element} */ (event.target).closest("a[href]:not([download])");
  if (link && !link.getAttribute("href")?.startsWith("#")) link.setAttribute("target", "_blank");
}

export class Preview {
  #pane;
  /** @type {HTMLIFrameElement | undefined} */
  #frame;
  /** @type {{ html: string, element: Element }[]} each block of the page as it was made, and as it stands in the frame */
  #blocks = [];
  #live = "";

  /** @param {HTMLElement} pane */
  constructor(pane) {
    this.#pane = pane;
  }

  /** The next page has nothing to do with this one, and is shown from its top. */
  forget() {
    this.#blocks = [];
  }

  /** @param {string} html */
  async show(html) {
    const made = blocksOf(new DOMParser().parseFromString(html, "text/html"));
    const [earlier, live] = [this.#blocks.map((block) => block.html), liveParts(made)];
    const elements = earlier.length > 0 && live === this.#live ? this.#patch(made) : await this.#load(html, earlier.length > 0);
    this.#blocks = made.map((block, index) => ({ html: block.outerHTML, element: elements[index] }));
    this.#live = live;
    // The list of sections follows a heading further down, which is where the writer is.
    const changed = this.#blocks.filter((block) => !earlier.includes(block.html) && !block.element.matches("nav, [data-homework]"));
    if (earlier.length > 0 && changed.length > 0) this.#reveal(changed[0].element);
  }

  /**
   * Scrolls the frame alone, where `scrollIntoView` would move the composer's page too.
   * @param {Element} element
   */
  #reveal(element) {
    const [view, { top, bottom }] = [this.#frame?.contentWindow, element.getBoundingClientRect()];
    if (view && (bottom < 0 || top > 0.85 * view.innerHeight)) view.scrollBy(0, top - view.innerHeight / 4);
  }

  /** @param {Element[]} made */
  #patch(made) {
    const main = /** @type {Element} */ (this.#blocks[0].element.parentElement);
    const spare = [...this.#blocks];
    const elements = made.map((block) => {
      const html = block.outerHTML;
      const index = spare.findIndex((old) => old.html === html);
      return index < 0 ? main.ownerDocument.importNode(block, true) : spare.splice(index, 1)[0].element;
    });
    for (const { element } of spare) element.remove();
    elements.forEach((element, index) => main.children[index] === element || main.insertBefore(element, main.children[index] ?? null));
    return elements;
  }

  /**
   * @param {string} html
   * @param {boolean} keepsPlace
   */
  async #load(html, keepsPlace) {
    const frame = this.#pane.appendChild(make("iframe", { title: this.#pane.dataset.title, className: "arriving" }));
    const page = /** @type {Document} */ (frame.contentDocument);
    // Unlike `srcdoc`, this gives the page the composer's address, so that its links and its workers resolve.
    page.open();
    const parsed = new Promise((resolve) => page.addEventListener("DOMContentLoaded", resolve));
    page.write(html);
    page.close();
    page.addEventListener("click", openLinksAside);
    await parsed;
    for (let waited = 0; waited < LONGEST_WAIT_MS && page.querySelector('[data-state="idle"]'); waited += 25) await pause(25);
    if (keepsPlace) frame.contentWindow?.scrollTo(0, this.#frame?.contentWindow?.scrollY ?? 0);
    this.#frame?.remove();
    this.#frame = frame;
    frame.className = "";
    return blocksOf(page);
  }
}
