// Presents a lesson a section at a time, in large type. Nothing is moved, so the labs stay as they are.

const root = document.documentElement;
const opener = /** @type {HTMLButtonElement} */ (document.querySelector("[data-present]"));
const bar = /** @type {HTMLElement} */ (document.querySelector(".presenter"));
const counter = /** @type {HTMLElement} */ (bar.querySelector("[role=status]"));

/** @param {Element} part */
const headingOf = (part) => (part.matches("h2") ? part : part.querySelector(":scope.callout > h2"));

/** @type {Element[][]} */
const slides = [[]];
for (const part of document.querySelectorAll("main > :not(.sections, .pager, .presenter)")) {
  if (headingOf(part)) slides.push([]);
  slides.at(-1)?.push(part);
}

let current = 0;
const isPresenting = () => root.classList.contains("presenting");

/** @param {number} wanted */
function show(wanted) {
  current = Math.max(0, Math.min(slides.length - 1, wanted));
  root.classList.add("presenting");
  slides.forEach((parts, index) => parts.forEach((part) => part.classList.toggle("off-slide", index !== current)));
  const heading = headingOf(slides[current][0]);
  counter.textContent = `${current + 1} of ${slides.length}`;
  history.replaceState(null, "", `?present${heading ? `#${heading.id}` : ""}`);
  // The keys must not stay with a lab that has gone from sight.
  if (!bar.contains(document.activeElement)) document.querySelector("main")?.focus();
  scrollTo(0, 0);
}

function leave() {
  root.classList.remove("presenting");
  history.replaceState(null, "", location.pathname + location.hash);
  opener.focus({ preventScroll: true });
  slides[current][0].scrollIntoView();
}

/** The slide that holds what the address names. */
function named() {
  const target = document.getElementById(location.hash.slice(1));
  return slides.findIndex((parts) => parts.some((part) => part.contains(target)));
}

/**
 * A clicker's keys page through a long section before they turn to the next.
 * @param {number} direction
 */
function page(direction) {
  const room = direction > 0 ? root.scrollHeight - innerHeight - scrollY : scrollY;
  if (room > 2) scrollBy(0, 0.75 * direction * innerHeight);
  else if (slides[current + direction]) show(current + direction);
}

const PRINT_PATIENCE_MS = 5000;

/**
 * A lab that has not woken would print as an empty box.
 * @param {number} deadline
 */
function printWhenDrawn(deadline) {
  const isWaiting = document.querySelector('[data-lab]:is([data-state="idle"], [data-state="running"])');
  if (isWaiting && performance.now() < deadline) setTimeout(printWhenDrawn, 100, deadline);
  else print();
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = { PageDown: () => page(1), PageUp: () => page(-1), Escape: leave };

opener.addEventListener("click", () => show(0));
document.querySelector("[data-print]")?.addEventListener("click", () => printWhenDrawn(performance.now() + PRINT_PATIENCE_MS));
bar.querySelector("[data-leave]")?.addEventListener("click", leave);
bar.querySelector("[data-turn=prev]")?.addEventListener("click", () => show(current - 1));
bar.querySelector("[data-turn=next]")?.addEventListener("click", () => show(current + 1));
addEventListener("hashchange", () => isPresenting() && named() >= 0 && show(named()));
addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("textarea, select, input[type=text]");
  const action = KEYS[event.key];
  if (!action || !isPresenting() || isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
if (new URLSearchParams(location.search).has("present")) show(named());
