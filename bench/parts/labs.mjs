// From an input to the finished drawing, for every lab; and the page's thread during a long run.
import { labIds, pages, settledLab } from "../../tests/browser/harness.mjs";
import { median, quantile } from "../page/timing.js";
import { figures, table, verdict } from "../report.mjs";
import { call } from "../site.mjs";

const FRAME_MS = 1000 / 60;
const LONG_RUN = "x' = 10(y - x); y' = x(28 - z) - y; z' = x y - 8z/3\nx(0) = 1; y(0) = 1; z(0) = 1\nt in 0..5000";

export async function measure(site, { page: wanted = "" }) {
  const labs = [];
  for (const name of pages().filter((file) => file.includes(wanted))) {
    await site.visit(name, {}, async (page) => {
      const ids = await labIds(page);
      for (const id of ids) await settledLab(page, id);
      for (const id of ids) {
        await settledLab(page, id);
        labs.push({ lab: `${name.replace(".html", "")}/${id}`, times: await call(page, "hand", "answerTimes", id) });
      }
    });
  }
  const longRuns = [];
  while (longRuns.length < 5) {
    await site.visit("playground.html", {}, async (page) => {
      await settledLab(page, "playground");
      longRuns.push(await call(page, "hand", "longRun", "playground", LONG_RUN));
    });
  }
  if (longRuns.some(({ state }) => state !== "ready")) throw new Error("The long run was not drawn.");
  return { labs, longRuns };
}

export function report({ labs, longRuns }) {
  const timed = labs.filter(({ times }) => times.length > 0).map((lab) => ({ ...lab, high: quantile(lab.times, 0.95) }));
  const missed = timed.filter(({ high }) => high > FRAME_MS).sort((a, b) => b.high - a.high);
  const untimed = labs.filter(({ times }) => times.length === 0).map(({ lab }) => `\`${lab}\``);
  const tasks = longRuns.flatMap((run) => run.tasks);
  const [wait, length] = ["longestWaitMs", "ms"].map((key) => median(longRuns.map((run) => run[key])));
  const typical = figures(median(timed.map(({ high }) => high)), 2);
  return {
    tables: [
      table(
        ["Lab that misses a frame", "Median, ms", "95th percentile, ms"],
        missed.map(({ lab, times, high }) => [`\`${lab}\``, figures(median(times), 2), figures(high, 2)]),
      ),
      ...(untimed.length > 0 ? [`Not timed, having nothing to slide or type: ${untimed.join(", ")}.`] : []),
    ],
    verdicts: [
      verdict(
        "Input to finished drawing, 95th percentile",
        "16.7 ms in every lab",
        `${timed.length - missed.length} of ${timed.length} labs; the median lab takes ${typical} ms`,
        missed.length === 0,
      ),
      verdict(
        "Tasks over 50 ms during a long run",
        "None",
        `${tasks.length} in ${longRuns.length} runs of ${figures(length / 1000, 2)} s; a timer waits up to ${figures(wait, 2)} ms`,
        tasks.length === 0,
      ),
    ],
  };
}
