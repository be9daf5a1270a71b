// From an input to the finished drawing, for every lab; and the page's thread during a long run.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { labIds, pages, settledLab } from "../../tests/browser/harness.mjs";
import { median, quantile } from "../page/timing.js";
import { figures, table, times as ratio, verdict } from "../report.mjs";
import { call, openOtherSite } from "../site.mjs";

const FRAME_MS = 1000 / 60;
const LONG_RUN = "x' = 10(y - x); y' = x(28 - z) - y; z' = x y - 8z/3\nx(0) = 1; y(0) = 1; z(0) = 1\nt in 0..5000";

async function labsOf(site, name) {
  const labs = [];
  await site.visit(name, {}, async (page) => {
    const ids = await labIds(page);
    for (const id of ids) await settledLab(page, id);
    for (const id of ids) {
      await settledLab(page, id);
      labs.push({ lab: `${name.replace(".html", "")}/${id}`, times: await call(page, "hand", "answerTimes", id) });
    }
  });
  return labs;
}

export async function measure(site, { page: wanted = "", against }) {
  const [labs, others, other] = [[], [], against && (await openOtherSite(against))];
  try {
    // Page by page in turn, since the machine's speed drifts.
    for (const name of pages().filter((file) => file.includes(wanted))) {
      labs.push(...(await labsOf(site, name)));
      if (other && existsSync(join(against, name))) others.push(...(await labsOf(other, name)));
    }
  } finally {
    if (other) await other.close();
  }
  const longRuns = [];
  while (longRuns.length < 5) {
    await site.visit("playground.html", {}, async (page) => {
      await settledLab(page, "playground");
      longRuns.push(await call(page, "hand", "longRun", "playground", LONG_RUN));
    });
  }
  if (longRuns.some(({ state }) => state !== "ready")) throw new Error("The long run was not drawn.");
  return { labs, others, longRuns };
}

const highs = (labs) => labs.filter(({ times }) => times.length > 0).map((lab) => ({ ...lab, high: quantile(lab.times, 0.95) }));

/** Over the labs that both sites have. */
function comparison(ours, theirs) {
  const work = "The median lab, against the release given by `--against`";
  if (theirs.length === 0) return [work, "Half its time", "", "Not measured"];
  const shared = (labs, rivals) => labs.filter(({ lab }) => rivals.some((rival) => rival.lab === lab)).map(({ high }) => high);
  const [now, then] = [shared(ours, theirs), shared(theirs, ours)];
  const share = median(now) / median(then);
  const measured = `${ratio(share)}: ${figures(median(now), 2)} ms against ${figures(median(then), 2)} ms, in ${now.length} labs`;
  return verdict(work, "Half its time", measured, share <= 0.5);
}

export function report({ labs, others, longRuns }) {
  const timed = highs(labs);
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
        "16.7 ms in nine labs of ten",
        `${timed.length - missed.length} of ${timed.length} labs; the median lab takes ${typical} ms`,
        missed.length <= timed.length / 10,
      ),
      comparison(timed, highs(others)),
      verdict(
        "Tasks over 50 ms during a long run",
        "None",
        `${tasks.length} in ${longRuns.length} runs of ${figures(length / 1000, 2)} s; a timer waits up to ${figures(wait, 2)} ms`,
        tasks.length === 0,
      ),
    ],
  };
}
