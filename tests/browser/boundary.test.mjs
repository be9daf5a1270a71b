// Boundary-value problems, in the playground and in the lesson on them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.mjs";
import { openLab } from "./lab.mjs";

const visit = useSite();

test("Bratu's problem opens on both solutions, and the one that is chosen survives a reload", () =>
  visit("playground.html", {}, async (page) => {
    const lab = await openLab(page, "playground");
    const curve = () => lab.canvas(0).getAttribute("aria-label");
    await lab.enter("text", "y'' + e^y = 0; y(0) = y(1) = 0");
    assert.match(await lab.text(".lab-notes"), /2 roots: 0\.5493527, 10\.8469/);
    assert.match(await curve(), /rises to 0\.141/);
    await lab.press("guess y'(0) = 10.8469");
    assert.match(await curve(), /rises to 4\.09/);
    await page.reload();
    await lab.settled();
    assert.match(await curve(), /rises to 4\.09/);
  }));

test("the kick is aimed by hand before its roots are shown, and Newton shoots once for each press", () =>
  visit("boundary.html", {}, async (page) => {
    const kick = await openLab(page, "free-kick");
    await kick.enter("dial:aim", "40");
    assert.match(await kick.notes(), /the miss is 3\.3\d+\.\s*$/);
    await kick.root.getByText("Try every guess", { exact: true }).click();
    await kick.settled();
    assert.match(await kick.notes(), /2 roots: 30\.08292, 56\.70506/);

    const newton = await openLab(page, "newton");
    await newton.enter("dial:aim", "7");
    await newton.press("Next");
    assert.match(await newton.notes(), /12\.99606, the miss is −1\.412.*at 10\.94378/);
  }));
