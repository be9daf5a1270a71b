// Reading by keyboard: the arrow keys turn to the previous and next lesson or slide, and scroll what is too wide.

/** @type {Record<string, string | undefined>} */
const RELATIONS = { ArrowLeft: "prev", ArrowRight: "next" };
// A lab that is itself presented leaves the arrows free, except where one of its parts needs them.
const USES_ARROWS = `input, textarea, select, [contenteditable], [data-lab]:not(:has(.presenter)), [data-question],
  [data-prediction], .scrolls, pre, .handle, .plot-data`;

/** @param {EventTarget | null} target */
const usesArrows = (target) => target instanceof Element && target.closest(USES_ARROWS) !== null;

// Clicking a plot, or a control that then vanishes, leaves the focus on the page, but the reader is still in the lab.
let busyInLab = false;
addEventListener("pointerdown", (event) => (busyInLab = usesArrows(event.target)), { capture: true });
addEventListener("focusin", ({ target }) => {
  if (target !== document.querySelector("main")) busyInLab = usesArrows(target);
});

const pageScrollsSideways = () =>
  document.documentElement.scrollWidth > document.documentElement.clientWidth || (visualViewport?.scale ?? 1) > 1;

addEventListener("keydown", (event) => {
  const relation = RELATIONS[event.key];
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!relation || modified || event.repeat || event.defaultPrevented) return;
  if (busyInLab || usesArrows(event.target) || pageScrollsSideways()) return;
  const turner =
    document.querySelector(`.presenting [data-turn="${relation}"]`) ?? document.querySelector(`.pager a[rel="${relation}"]`);
  if (turner instanceof HTMLElement) turner.click();
});

// A formula or table is a tab stop only while it has something to scroll to.
const overflow = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
  }
});
await document.fonts.ready;
for (const element of document.querySelectorAll(".scrolls:not(.panel-text), main > pre, .callout > pre")) overflow.observe(element);
