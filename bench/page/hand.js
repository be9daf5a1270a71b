// Works a lab's controls, and times what follows.

const SAMPLES = 20;
/** A hand takes longer than this to reach a lab that has been scrolled to. */
const REACHING_MS = 250;

const nextFrame = () => new Promise(requestAnimationFrame);

/** Posted during a frame, a message arrives once that frame's style, layout and paint are done. */
function afterPaint() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

function enter(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** From an input at the start of a frame, where the browser delivers a drag, to the painted answer. */
async function answerTime(lab, act) {
  await nextFrame();
  const began = performance.now();
  act();
  while (lab.dataset.state === "running" || "painting" in lab.dataset) await nextFrame();
  await afterPaint();
  return performance.now() - began;
}

/** The fields that a hand can reach. */
const shown = (lab, selector) => [...lab.querySelectorAll(selector)].filter((field) => field.checkVisibility());

/** Those in front, or else the parameters' in the drawer. Its slider for the step would change the kind of run for good. */
function slidersOf(lab) {
  const inFront = shown(lab, "input[data-slide]");
  if (inFront.length > 0) return inFront;
  lab.querySelector(".lab-drawer")?.setAttribute("open", "");
  return shown(lab, 'input[data-slide^="set:"]');
}

/** Small changes that each undo the last: of the sliders, or failing that of a number or the equations. */
function nudges(lab) {
  const pair = (field, moved) => [moved, field.value].map((value) => ({ field, value }));
  const sliders = slidersOf(lab).flatMap((slider) => {
    const [value, min, max, step] = [slider.value, slider.min, slider.max, slider.step].map(Number);
    const by = Math.max(step || 0, (max - min) / 100);
    return pair(slider, value + by <= max ? value + by : value - by);
  });
  if (sliders.length > 0) return sliders;
  const numbers = shown(lab, 'input[type="text"][name]').filter(({ value }) => Number(value));
  return [
    ...numbers.flatMap((field) => pair(field, Number.isInteger(Number(field.value)) ? Number(field.value) + 1 : 1.01 * field.value)),
    ...shown(lab, "textarea[name]").flatMap((field) => pair(field, `${field.value} `)),
  ];
}

/** The time of each answer. None for a lab that has nothing to slide or type. */
export async function answerTimes(id) {
  const lab = document.querySelector(`[data-lab="${id}"]`);
  const [all, times] = [nudges(lab), []];
  const point = (name) => all[0]?.field.type === "range" && lab.dispatchEvent(new PointerEvent(name, { bubbles: true }));
  await new Promise((resolve) => setTimeout(resolve, REACHING_MS));
  point("pointerdown");
  // One slider can take another off the page, which then has nothing to answer.
  for (let turn = 0; all.some(({ field }) => field.isConnected) && (times.length < SAMPLES || turn < all.length); turn++) {
    const { field, value } = all[turn % all.length];
    if (field.isConnected) times.push(await answerTime(lab, () => enter(field, value)));
  }
  point("pointerup");
  return times;
}

/** The lengths of the tasks of over 50 ms that the browser reports while `act` is awaited. */
async function longTasks(act) {
  const lengths = [];
  const observer = new PerformanceObserver((list) => lengths.push(...list.getEntries().map(({ duration }) => duration)));
  observer.observe({ type: "longtask" });
  await act();
  await new Promise((resolve) => setTimeout(resolve, 200));
  observer.disconnect();
  return lengths;
}

function block() {
  for (const end = performance.now() + 60; performance.now() < end; );
}

/** Types a model, and watches the page's thread until it is drawn. A timer's longest wait may span several tasks. */
export async function longRun(id, model) {
  const lab = document.querySelector(`[data-lab="${id}"]`);
  if ((await longTasks(() => answerTime(lab, block))).length === 0) throw new Error("Long tasks are not reported.");
  let [last, longestWaitMs, ms] = [performance.now(), 0, 0];
  const beat = () => {
    const now = performance.now();
    [last, longestWaitMs] = [now, Math.max(longestWaitMs, now - last)];
  };
  const timer = setInterval(beat);
  const tasks = await longTasks(async () => (ms = await answerTime(lab, () => enter(lab.querySelector("textarea"), model))));
  clearInterval(timer);
  return { ms, tasks, longestWaitMs, state: lab.dataset.state };
}
