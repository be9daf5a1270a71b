// Works a question by keyboard, as a student may.
export async function openQuestion(page, id) {
  const root = page.locator(`[data-question="${id}"]:not([data-state="idle"])`);
  await root.waitFor();
  const { pieces, variants: runs } = JSON.parse(await root.locator("script").textContent());
  const variants = runs.map((own) => JSON.parse(own.flatMap(([start, length]) => pieces.slice(start, start + length)).join("")));
  const press = (name) => root.getByRole("button", { name, exact: true }).press("Enter");
  const check = async () => {
    await press("Check");
    return root.getAttribute("data-state");
  };
  const answer = async (isRight, variant = 0) => {
    const { Blanks, Formulas, Choice, Method, Model } = variants[variant].task;
    if (Choice) await root.getByRole("radio").nth(Choice.findIndex(({ right }) => right === isRight)).press("Space");
    const numbers = Blanks?.blanks.map((blank) => String(blank.answer + (isRight ? 0 : 3 * blank.within || 1)));
    const formulas = Formulas?.answers.map((text) => (isRight ? text : `1.1(${text}) + 0.013`));
    const method = Method && [isRight ? Method.answer : "y[n+1] = y + 2h f[n]"];
    const model = Model && [isRight ? Model.answer : Model.slips[0][0]];
    for (const [index, text] of (numbers ?? formulas ?? method ?? model ?? []).entries()) await root.locator(`[data-field="${index}"]`).fill(text);
    return check();
  };
  return { root, variants, press, check, answer };
}
