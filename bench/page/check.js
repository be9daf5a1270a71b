// One model, with and without its check.
import { race } from "./bench-timing.js";

const ROUNDS = 5;

/** Nothing for a difference equation, which has no check. */
export async function cost(text) {
  const solve = (check) => window.slopewise.solve(text, { check });
  const [plain, { checked, stats, errors }] = [await solve(false), await solve(true)];
  if (errors) throw new Error(`${errors[0].message}\n${text}`);
  if (!checked) return null;
  const [uncheckedMs, checkedMs] = await race([() => solve(false), () => solve(true)], ROUNDS);
  const evaluations = (stats.evaluations + checked.evaluations) / plain.stats.evaluations;
  return { uncheckedMs, checkedMs, evaluations, digits: checked.digits };
}
