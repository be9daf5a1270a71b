// Works a lab as a student does, and reads its canvases.
import { PHONE, settledLab } from "./harness.mjs";

export async function openLab(page, id) {
  const root = await settledLab(page, id);
  const settled = () => settledLab(page, id);
  const reveal = async (locator) => {
    if (!(await locator.isVisible())) await root.locator("summary").click();
    return locator;
  };
  const canvas = (index) => root.locator("canvas").nth(index);

  return {
    root,
    canvas,
    settled,
    reveal,
    state: () => root.getAttribute("data-state"),
    text: async (selector) => (await root.locator(selector).allTextContents()).join(" "),
    notes: () => root.locator(".lab-notes").first().textContent(),
    picture: (index = 0) => canvas(index).evaluate((element) => element.toDataURL()),

    async enter(name, text) {
      const field = await reveal(root.locator(`[name="${name}"]`));
      await (name.startsWith("method") ? field.selectOption(text) : field.fill(text));
      await settled();
    },

    async slide(name, position) {
      await (await reveal(root.locator(`[data-slide="${name}"]`))).fill(String(position));
      await settled();
    },

    async press(name) {
      await root.getByRole("button", { name, exact: true }).click();
      await settled();
    },

    /** How many pixels of a canvas have a colour of the theme, and their bounds as shares of its size. */
    ink: (index, colour) =>
      canvas(index).evaluate((element, name) => {
        const hex = getComputedStyle(element).getPropertyValue(`--${name}`).trim();
        const wanted = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
        const { data, width, height } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
        const found = { count: 0, left: 1, right: 0, top: 1, bottom: 0 };
        for (let at = 0; at < data.length; at += 4) {
          if (data[at + 3] < 150 || wanted.some((part, channel) => Math.abs(data[at + channel] - part) > 12)) continue;
          const [x, y] = [((at / 4) % width) / width, Math.floor(at / 4 / width) / height];
          found.count++;
          [found.left, found.right] = [Math.min(found.left, x), Math.max(found.right, x)];
          [found.top, found.bottom] = [Math.min(found.top, y), Math.max(found.bottom, y)];
        }
        return found;
      }, colour),
  };
}

export const TOUCH = { viewport: PHONE, hasTouch: true, isMobile: true };

/** Brings a lab's plot to the middle of the screen, and gives the place of a share of it. */
export async function places(lab) {
  await lab.canvas(0).evaluate((canvas) => canvas.scrollIntoView({ block: "center", behavior: "instant" }));
  const box = await lab.canvas(0).boundingBox();
  return (across, down) => ({ x: box.x + across * box.width, y: box.y + down * box.height });
}

/** Drags a finger in a straight line, and gives how far the page scrolled. */
export async function swipe(page, from, to) {
  const [device, before] = [await page.context().newCDPSession(page), await page.evaluate(() => scrollY)];
  for (let step = 0; step <= 10; step++) {
    const touchPoints = [{ x: from.x + ((to.x - from.x) * step) / 10, y: from.y + ((to.y - from.y) * step) / 10 }];
    await device.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  // A finger lifted in motion starts a fling, and the browser spends the next tap on stopping it.
  await page.waitForTimeout(300);
  await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  return (await page.evaluate(() => scrollY)) - before;
}
