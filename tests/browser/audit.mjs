// Checks of accessibility on an open page. Each returns what is wrong, as a list of lines.
import axe from "axe-core";

const WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
/** The least side of a control on a touch screen, in CSS pixels. */
const FINGER = 40;

/** By all of axe's rules for WCAG 2.2 AA, or by those named. */
export async function violations(page, rules) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const runOnly = rules ? { type: "rule", values: rules } : { type: "tag", values: WCAG_22_AA };
  return page.evaluate(async (chosen) => {
    // A colour in mid-fade is not the one that is read.
    document.getAnimations().forEach((animation) => animation.cancel());
    const found = await window.axe.run({ runOnly: chosen, preload: false, resultTypes: ["violations"] });
    return found.violations.flatMap(({ id, nodes }) =>
      nodes.slice(0, 4).map(({ target, failureSummary }) => `${id}: ${target}: ${failureSummary.split("\n")[1]}`),
    );
  }, runOnly);
}

/** Resizes the window, and waits for what observes it. */
export async function resize(page, viewport) {
  await page.setViewportSize(viewport);
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
}

/** The page must not scroll sideways, and nothing that holds on to scrolling may fill the window. */
export const scrollingFaults = (page) =>
  page.evaluate(() => {
    const { scrollWidth, clientWidth } = document.documentElement;
    const faults = [];
    if (scrollWidth > clientWidth) {
      const widest = [...document.querySelectorAll("body *")].find((one) => Math.abs(one.getBoundingClientRect().right - scrollWidth) < 1);
      faults.push(`the page is ${scrollWidth} wide in a window of ${clientWidth}, because of “${widest?.textContent.slice(0, 80)}”`);
    }
    for (const element of document.querySelectorAll("main :is(div, canvas, textarea, pre, input, button)")) {
      const { touchAction, overscrollBehaviorY } = getComputedStyle(element);
      const holdsOn = !/auto|manipulation|pan-y/.test(touchAction) || overscrollBehaviorY !== "auto";
      if (holdsOn && element.offsetHeight > 0.75 * innerHeight) faults.push(`${element.outerHTML.slice(0, 80)} traps scrolling`);
    }
    return faults;
  });

export const smallTargets = (page) =>
  page.evaluate((finger) => {
    const controls = [...document.querySelectorAll("button, input, select, textarea, summary")];
    const targets = controls.filter((control) => control.checkVisibility()).map((control) => control.closest("label") ?? control);
    const small = targets.filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < finger);
    return [...new Set(small.map((target) => `${target.offsetWidth}×${target.offsetHeight}: ${target.outerHTML.slice(0, 80)}`))];
  }, FINGER);

/** Formulas that a screen reader would miss, or would be given as something other than mathematics. */
export const hiddenFormulas = (page) =>
  page.locator('math:is([aria-hidden="true"], [role], [aria-hidden="true"] *, [role="img"] *):not(.probe *)').allTextContents();

export const hasFocus = (locator) => locator.evaluate((element) => element.contains(document.activeElement));
