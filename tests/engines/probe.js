// Put into each page by run.mjs. It works the page's labs, reports what went wrong, and goes on to the next page.
const faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => faults.push(`the policy blocked ${event.violatedDirective}`));
console.error = (...words) => faults.push(words.join(" "));

const PATIENCE = 60_000;

async function settle(lab) {
  const start = performance.now();
  while (!["ready", "error"].includes(lab.dataset.state) && performance.now() - start < PATIENCE) {
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  if (lab.dataset.state !== "ready") faults.push(`${lab.dataset.lab} is ${lab.dataset.state}`);
}

const isBlank = (canvas) => !canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);

async function work(lab) {
  lab.scrollIntoView();
  await settle(lab);
  if ([...lab.querySelectorAll("canvas")].some(isBlank)) faults.push(`${lab.dataset.lab} has a blank plot`);
  const slider = lab.querySelector("[data-slide]");
  if (!slider) return;
  const before = lab.innerHTML;
  slider.value = Number(slider.value) + (slider.value === slider.max ? -1 : 1) * slider.step;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  await settle(lab);
  if (lab.innerHTML === before) faults.push(`${lab.dataset.lab} ignores its slider`);
}

addEventListener("load", async () => {
  const labs = document.querySelectorAll("[data-lab]");
  let digits;
  try {
    for (const lab of labs) await work(lab);
    // Long enough to need the worker, and chaotic enough to show a difference in any last bit.
    const lorenz = "x' = 10(y - x); y' = x(28 - z) - y + sin(t); z' = x y - 8/3 z; x(0) = y(0) = z(0) = 1; t in 0..500";
    // The whole loop of each later run is a kernel.
    const runs = [{}, { method: "dop853", atol: 1e-9 }, { method: "radau5", rtol: 1e-4 }].map((options) => window.slopewise.solve(lorenz, { ...options, at: [500] }));
    digits = (await Promise.all(runs)).map(({ rows }) => rows).join();
  } catch (error) {
    faults.push(String(error));
  }
  const report = new URLSearchParams({ report: JSON.stringify({ labs: labs.length, digits, faults: faults.slice(0, 10) }) });
  location.href = await (await fetch(`report.txt?${report}`)).text();
});
