// Timing that survives a coarse clock and a busy machine.

/** A batch lasts about this long, a hundred ticks of the browser's clock. */
const BATCH_MS = 10;
/** Work that takes longer than this is timed in three rounds only. */
const SLOW_MS = 100;

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
export const median = (values) => quantile(values, 0.5);

/** Milliseconds for one call, over a batch of them. */
async function batch(work, calls) {
  const began = performance.now();
  for (let call = 0; call < calls; call++) {
    const result = work();
    if (result instanceof Promise) await result;
  }
  return (performance.now() - began) / calls;
}

/** Warms each piece of work up, then times them in turn, round after round. Returns a summary of each. */
export async function race(works, rounds, summarise = median) {
  const lanes = [];
  for (const work of works) {
    let [calls, ms] = [1, await batch(work, 1)];
    while (calls * ms < BATCH_MS / 2) ms = await batch(work, (calls *= 2));
    lanes.push({ work, calls: Math.ceil(BATCH_MS / ms), rounds: ms > SLOW_MS ? 3 : rounds, times: [] });
  }
  for (let round = 0; round < rounds; round++) {
    for (const lane of lanes.filter((each) => round < each.rounds)) {
      const ms = await batch(lane.work, lane.calls);
      // Work speeds up as the browser optimises it, and a short batch would be lost in the clock's ticks.
      lane.calls = Math.min(Math.ceil(BATCH_MS / ms), 10 * lane.calls);
      lane.times.push(ms);
    }
    // Between tasks the browser collects garbage and installs optimised code.
    await new Promise((resolve) => setTimeout(resolve));
  }
  return lanes.map(({ times }) => summarise(times));
}
