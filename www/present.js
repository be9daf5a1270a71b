// Presents a page in large type: a lesson a section at a time, and the playground a saved model at a time.
// Nothing is moved, so the labs stay as they are.

/**
 * @typedef {object} Deck
 * @property {(isResumed: boolean) => void} begin
 * @property {(direction: number) => void} turn
 * @property {() => void} end
 */

const root = document.documentElement;
const isPresenting = () => root.classList.contains("presenting");

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector));

/** The keys must not stay with something that has gone from sight. */
function takeKeys() {
  if (!document.activeElement?.closest(".presenter")) find("main")?.focus();
  scrollTo(0, 0);
}

/** @returns {Deck} */
function lessonDeck() {
  /** @param {Element} part */
  const headingOf = (part) => (part.matches("h2") ? part : part.querySelector(":scope.callout > h2"));

  /** @type {Element[][]} */
  const slides = [[]];
  for (const part of document.querySelectorAll("main > :not(.sections, .pager, .presenter)")) {
    if (headingOf(part)) slides.push([]);
    slides.at(-1)?.push(part);
  }
  let current = 0;

  /** @param {number} wanted */
  function show(wanted) {
    current = Math.max(0, wanted);
    slides.forEach((parts, index) => parts.forEach((part) => part.classList.toggle("off-slide", index !== current)));
    const heading = headingOf(slides[current][0]);
    find(".presenter [role=status]")?.replaceChildren(`${current + 1} of ${slides.length}`);
    history.replaceState(null, "", `?present${heading ? `#${heading.id}` : ""}`);
    takeKeys();
  }

  /** The slide that holds what the address names. */
  function named() {
    const target = document.getElementById(location.hash.slice(1));
    return slides.findIndex((parts) => parts.some((part) => part.contains(target)));
  }

  /** @param {number} direction */
  const turn = (direction) => slides[current + direction] && show(current + direction);
  find("[data-turn=prev]")?.addEventListener("click", () => turn(-1));
  find("[data-turn=next]")?.addEventListener("click", () => turn(1));
  addEventListener("hashchange", () => isPresenting() && named() >= 0 && show(named()));
  return { begin: (isResumed) => show(isResumed ? named() : 0), turn, end: () => slides[current][0].scrollIntoView() };
}

/**
 * The lab keeps the models, and its own buttons turn to them.
 * @type {Deck}
 */
const benchDeck = {
  begin() {
    history.replaceState(null, "", `?present${location.hash}`);
    takeKeys();
  },
  turn: (direction) => find(`[data-turn=${direction > 0 ? "next" : "prev"}]`)?.click(),
  end() {},
};

const deck = root.classList.contains("instrument") ? benchDeck : lessonDeck();

/** @param {boolean} isResumed */
function begin(isResumed) {
  root.classList.add("presenting");
  deck.begin(isResumed);
}

function leave() {
  root.classList.remove("presenting");
  history.replaceState(null, "", location.pathname + location.hash);
  find("[data-present]")?.focus({ preventScroll: true });
  deck.end();
}

/**
 * A clicker's keys page through a long slide before they turn to the next.
 * @param {number} direction
 */
function page(direction) {
  const room = direction > 0 ? root.scrollHeight - innerHeight - scrollY : scrollY;
  if (room > 2) scrollBy(0, 0.75 * direction * innerHeight);
  else deck.turn(direction);
}

const PRINT_PATIENCE_MS = 5000;

/**
 * A lab that has not woken would print as it opens, and not as the reader left it.
 * @param {number} deadline
 */
function printWhenDrawn(deadline) {
  const isWaiting = find('[data-lab]:is([data-state="idle"], [data-state="running"])');
  if (isWaiting && performance.now() < deadline) setTimeout(printWhenDrawn, 100, deadline);
  else print();
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = { PageDown: () => page(1), PageUp: () => page(-1), Escape: leave };

// A lab may write its buttons afresh, so they are not listened to one by one.
addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  if (target.closest("[data-present]")) begin(false);
  if (target.closest("[data-leave]")) leave();
  if (target.closest("[data-print]")) printWhenDrawn(performance.now() + PRINT_PATIENCE_MS);
});
addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("textarea, select, input[type=text]");
  const action = KEYS[event.key];
  // A lesson has editors, where Escape may be meant for something else.
  const isMeant = !isTyping || (deck === benchDeck && event.key === "Escape");
  if (!action || !isPresenting() || !isMeant || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
if (new URLSearchParams(location.search).has("present")) begin(true);
