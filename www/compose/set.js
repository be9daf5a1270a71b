// Setting homework: ticking questions, and giving each its marks and tries. `docs/homework.md` describes the format.
import { Desk } from "./desk.js";
import { button, counted, find, make } from "./parts.js";

/**
 * @typedef {import("./press.js").Asked} Asked
 * @typedef {{ from: string, source: string, lab: string | null, marks: number, tries: number }} Chosen
 * @typedef {{ format: string, version: number, title: string, instructions: string, hint_cost: number, questions: Chosen[] }} Homework
 */

/** @type {Homework} */
const BLANK = { format: "slopewise-homework", version: 1, title: "Homework 1", instructions: "", hint_cost: 0, questions: [] };
const USUAL = { marks: 2, tries: 3 };
/** With fewer papers than this, two students of a large class may well share one. */
const PLENTY = 1e6;
/** Stands for what is no whole number, which the wasm then refuses by name. */
const NO_COUNT = 1000;

/** @param {string} text */
const countIn = (text) => (/^\s*\d{1,3}\s*%?\s*$/.test(text) ? Number.parseInt(text) : NO_COUNT);

/**
 * @param {string} text
 * @returns {Homework}
 */
function parse(text) {
  let read;
  try {
    read = JSON.parse(text);
  } catch {
    throw new Error(text.includes(BLANK.format) ? "it is damaged" : "it is not a homework");
  }
  if (read?.format !== BLANK.format) throw new Error("it is not a homework");
  if (read.version > BLANK.version) throw new Error("it was set with a newer Slopewise");
  if (typeof read.title !== "string" || !Array.isArray(read.questions) || read.questions.includes(null)) throw new Error("it is damaged");
  return read;
}

/** @param {number} papers */
function aboutPapers(papers) {
  if (papers >= PLENTY) return `There are over ${counted(10 ** Math.floor(Math.log10(Math.min(papers, 1e9))), "different paper")}, so students will seldom share one.`;
  if (papers === 1) return "Every student gets the same paper. Questions with numbers would make them differ.";
  return `There are ${counted(papers, "different paper")}, so some students may share one. More questions with numbers would make that rarer.`;
}

/**
 * @param {HTMLElement} room
 * @param {import("./press.js").Press} press
 */
export function openSetting(room, press) {
  let homework = structuredClone(BLANK);
  const form = find(room, "form");
  /** @type {WeakMap<Element, Asked>} */
  const askedBy = new WeakMap();

  const desk = new Desk(room, press, {
    kind: "homework",
    ending: ".homework.json",
    text: () => JSON.stringify(homework, null, 1),
    title: () => homework.title.trim() || "Untitled homework",
    show(text) {
      homework = parse(text);
      for (const name of /** @type {const} */ (["title", "instructions", "hint_cost"])) find(form, `[name=${name}]`).value = String(homework[name]);
      showChosen();
    },
    onMade({ papers }) {
      find(room, "[data-papers]").textContent = papers ? aboutPapers(papers) : "";
    },
    place: (number) => button(`Question ${number}`, () => find(form, `.chosen > :nth-child(${number}) input`).focus()),
  });

  /** @param {(questions: Chosen[]) => unknown} change */
  function rearrange(change) {
    change(homework.questions);
    showChosen();
    desk.changed();
  }

  /**
   * @param {Chosen} chosen
   * @param {number} index
   */
  function chosenRow(chosen, index) {
    /** @param {"marks" | "tries"} name */
    const field = (name) => {
      const ariaLabel = `Question ${index + 1}: ${name}`;
      const input = make("input", { type: "text", inputMode: "numeric", className: "count", value: chosen[name], ariaLabel });
      input.oninput = () => void (chosen[name] = countIn(input.value));
      return make("label", {}, input, ` ${name}`);
    };
    const moveUp = () => {
      rearrange((all) => all.splice(index - 1, 0, ...all.splice(index, 1)));
      find(form, `.chosen > :nth-child(${index}) button:enabled`).focus();
    };
    const remove = () => {
      rearrange((all) => all.splice(index, 1));
      (find(form, ".chosen button:enabled") ?? find(form, "summary")).focus();
    };
    const up = button("↑", moveUp, { ariaLabel: `Move question ${index + 1} up`, disabled: index === 0 });
    const controls = make("span", {}, field("marks"), field("tries"), up, button("×", remove, { ariaLabel: `Remove question ${index + 1}` }));
    return make("li", {}, make("span", {}, String(chosen.from)), controls);
  }

  function showTicks() {
    for (const tick of form.querySelectorAll(".catalogue input")) {
      Object.assign(tick, { checked: homework.questions.some(({ source }) => source === askedBy.get(tick)?.source) });
    }
  }

  function showChosen() {
    find(form, ".chosen").replaceChildren(...homework.questions.map(chosenRow));
    showTicks();
  }

  /**
   * @param {string} lesson
   * @param {Asked} asked
   * @param {number} index
   */
  function offer(lesson, asked, index) {
    const { source, lab, prompt, variants } = asked;
    const tick = make("input", { type: "checkbox", value: asked.id });
    askedBy.set(tick, asked);
    tick.onchange = () => {
      const { top } = tick.getBoundingClientRect();
      const others = homework.questions.filter((chosen) => chosen.source !== source);
      const added = tick.checked ? [{ from: `${lesson}, question ${index + 1}`, source, lab, ...USUAL }] : [];
      rearrange((all) => all.splice(0, all.length, ...others, ...added));
      // The list above has grown, and the next question must stay under the pointer.
      form.scrollBy(0, tick.getBoundingClientRect().top - top);
    };
    const remarks = [variants > 1 ? `${variants} sets of numbers` : "The same for everyone", ...(lab ? ["comes with its lab"] : [])];
    // The wasm made the prompt, and passed no HTML of anyone else's.
    const words = make("div", { className: "asked", innerHTML: prompt });
    words.append(make("span", { className: "aside" }, remarks.join(" · ")));
    return make("label", {}, tick, words);
  }

  /**
   * Its questions are set out when it is first opened, since all the course's formulas would take a second.
   * @param {string} heading
   * @param {Asked[]} questions
   * @param {string} [lesson] names it among the chosen
   */
  function shelf(heading, questions, lesson = heading) {
    const details = make("details", {}, make("summary", {}, heading, make("span", { className: "aside" }, String(questions.length))));
    const fill = () => {
      details.append(...questions.map((asked, index) => offer(lesson, asked, index)));
      showTicks();
    };
    details.addEventListener("toggle", fill, { once: true });
    return details;
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    const { name, value, type } = /** @type {HTMLInputElement} */ (target);
    if (name) Object.assign(homework, { [name]: name === "hint_cost" ? countIn(value) : value });
    if (type !== "checkbox") desk.changed();
  });
  find(room, "[data-new]").onclick = () => desk.replace(JSON.stringify(BLANK));

  const own = make("div", {});
  find(form, ".catalogue").append(own, ...press.kit.lessons.map(({ heading, questions }) => shelf(heading, questions)));
  desk.resume(JSON.stringify(BLANK));

  return {
    drafts: desk.drafts,
    /** @param {File} file */
    drop: (file) => desk.openFile(file),
    /**
     * @param {string} title
     * @param {Asked[]} questions
     */
    offerOwn: (title, questions) => own.replaceChildren(questions.length > 0 ? shelf(`Your lesson: ${title}`, questions, title) : ""),
  };
}
