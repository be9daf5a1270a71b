// "Save as GIF": the file, as the browser's own decoder reads it.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();

/** The number of frames, and for the first and the last how many pixels of each side have the trailer's colour. */
const decode = (page, bytes) =>
  page.evaluate(async (base64) => {
    const data = Uint8Array.from(atob(base64), (sign) => sign.charCodeAt(0));
    const decoder = new window.ImageDecoder({ data, type: "image/gif" });
    await decoder.tracks.ready;
    await decoder.completed;
    const { frameCount, repetitionCount } = decoder.tracks.selectedTrack;
    const hex = getComputedStyle(document.body).getPropertyValue("--vermilion").trim();
    const wanted = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
    const ink = async (frameIndex) => {
      const { image } = await decoder.decode({ frameIndex });
      const [width, height] = [image.displayWidth, image.displayHeight];
      const context = new OffscreenCanvas(width, height).getContext("2d");
      context.drawImage(image, 0, 0);
      const pixels = context.getImageData(0, 0, width, height).data;
      const sides = [0, 0];
      for (let at = 0; at < pixels.length; at += 4) {
        if (wanted.every((part, channel) => Math.abs(pixels[at + channel] - part) < 12)) sides[Number((at / 4) % width > 0.6 * width)]++;
      }
      return sides;
    };
    return { frameCount, loops: repetitionCount === Infinity, first: await ink(0), last: await ink(frameCount - 1) };
  }, bytes.toString("base64"));

test("a lab is saved as a looping GIF of all its plots", () =>
  visit("pursuit.html", {}, async (page) => {
    const lab = await openLab(page, "tractor");
    await lab.root.getByRole("combobox", { name: "Speed" }).selectOption("2");
    const [download] = await Promise.all([page.waitForEvent("download", { timeout: 120_000 }), lab.press("Save as GIF")]);
    assert.equal(download.suggestedFilename(), "tractor.gif");
    const bytes = await readFile(await download.path());
    assert.equal(bytes.toString("latin1", 0, 6), "GIF89a");
    assert.equal(bytes.readUInt16LE(6), 1200);
    assert.ok(bytes.length < 2e6, `${bytes.length} bytes`);

    const { frameCount, loops, first, last } = await decode(page, bytes);
    assert.deepEqual([frameCount, loops], [7 * 25 + 1, true], "seven seconds at 25 frames a second, and the end");
    assert.ok(last[0] > first[0] + 500 && last[1] > first[1] + 200, `both plots move: ${first} to ${last}`);
  }));

test("the lab can be worked while it is filmed, and the film cancelled", () =>
  visit("pursuit.html", {}, async (page) => {
    page.on("download", () => assert.fail("nothing should be saved"));
    const lab = await openLab(page, "tractor");
    const [button, before] = [lab.root.locator("[data-clock=gif]"), await lab.text(".reading")];
    await lab.press("Save as GIF");
    await lab.root.locator("[data-clock=forward]").dispatchEvent("click");
    assert.notEqual(await lab.text(".reading"), before);
    assert.match(await button.textContent(), /^Cancel · \d+%$/);
    await button.dispatchEvent("click");
    await button.getByText("Save as GIF").waitFor();

    await lab.enter("text", "y' = ");
    await button.dispatchEvent("click");
    assert.equal(await button.textContent(), "Save as GIF", "a dimmed picture is not filmed");
  }));
