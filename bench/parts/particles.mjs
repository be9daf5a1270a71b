// The step of 10,000 particles, without their drawing.
import { figures, geometricMean, table, times, verdict } from "../report.mjs";
import { call } from "../site.mjs";

export async function measure(site) {
  const rows = [];
  let fields;
  await site.visit("about.html", {}, async (page) => (fields = await call(page, "particles", "names")));
  for (const field of fields) {
    await site.visit("about.html", {}, async (page) => rows.push(await call(page, "particles", "contest", field)));
  }
  return rows;
}

export function report(rows) {
  const leads = rows.map(({ kernelMs, loopMs }) => loopMs / kernelMs);
  const mean = geometricMean(leads);
  const lines = rows.map(({ field, kernelMs, loopMs }, i) => [field, figures(kernelMs), figures(loopMs), times(leads[i])]);
  return {
    tables: [table(["Field", "Slopewise", "JavaScript loop", "Lead"], lines)],
    verdicts: [verdict("10,000 particles, against a JavaScript loop", "2× faster", times(mean), mean >= 2)],
  };
}
