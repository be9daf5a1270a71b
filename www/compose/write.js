// Writing a lesson: the Markdown, with its lines numbered and its mistakes marked.
import { Desk } from "./desk.js";
import { button, causeOf, find, make, say } from "./parts.js";

/** @typedef {import("./press.js").Asked} Asked */

/** @param {string} markdown */
const titleOf = (markdown) => /^title\s*=\s*(["'])(.+)\1/m.exec(markdown.split("+++")[1] ?? "")?.[2] ?? "Untitled lesson";

/**
 * @param {HTMLElement} room
 * @param {import("./press.js").Press} press
 * @param {(title: string, questions: Asked[]) => void} onQuestions is told the lesson's questions whenever it is made
 */
export function openWriting(room, press, onQuestions) {
  const editor = find(room, "textarea");
  // A copy of the text lies under the editor, since only elements can be numbered and marked.
  const lines = find(room, ".lines");

  function copyLines() {
    const texts = editor.value.split("\n");
    const old = /** @type {HTMLElement[]} */ ([...lines.children]);
    let [start, tail] = [0, 0];
    const shared = Math.min(texts.length, old.length);
    while (start < shared && old[start].textContent === texts[start]) start++;
    while (start + tail < shared && old[old.length - 1 - tail].textContent === texts[texts.length - 1 - tail]) tail++;
    for (const line of old.slice(start, old.length - tail)) line.remove();
    for (const text of texts.slice(start, texts.length - tail)) lines.insertBefore(make("div", {}, text), old[old.length - tail] ?? null);
  }

  /** @param {number} line */
  function goTo(line) {
    const start = editor.value.split("\n", line - 1).reduce((length, text) => length + text.length + 1, 0);
    editor.focus({ preventScroll: true });
    editor.setSelectionRange(start, start);
    lines.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  const desk = new Desk(room, press, {
    kind: "lesson",
    ending: ".md",
    text: () => editor.value,
    title: () => titleOf(editor.value),
    show(text) {
      editor.value = text;
      editor.setSelectionRange(0, 0);
      copyLines();
      find(room, ".page-source").scrollTop = 0;
    },
    onMade({ faults, questions }) {
      for (const line of lines.querySelectorAll(".faulty")) line.className = "";
      for (const { line } of faults) lines.children[(line ?? 0) - 1]?.classList.add("faulty");
      onQuestions(titleOf(editor.value), questions);
    },
    place: (line) => button(`Line ${line}`, () => goTo(line)),
  });

  const edited = () => {
    copyLines();
    desk.changed();
  };
  editor.addEventListener("input", edited);

  const { starters, lessons } = press.kit;
  const starts = [starters["compose/blank.md"], starters["compose/template.md"], ...lessons.map((lesson) => lesson.markdown)];
  const options = ["A blank page", "A template", ...lessons.map((lesson) => lesson.heading)].map((name, index) => new Option(name, String(index)));
  const menu = find(room, "[data-start]");
  menu.append(...options.slice(0, 2), make("optgroup", { label: "A lesson of the course" }, ...options.slice(2)));
  menu.addEventListener("change", () => {
    if (menu.value) desk.replace(starts[Number(menu.value)]);
    menu.value = "";
  });

  // What was typed before this script was ready comes before any draft.
  if (editor.value) edited();
  else desk.resume(starts[1]);

  return {
    /** @param {File} file */
    drop: (file) => desk.openFile(file),

    /**
     * Adds the model in a playground's link to the end of the lesson.
     * @param {string} fragment
     */
    async addLab(fragment) {
      try {
        const { reply } = await press.ask({ labBlock: { fragment, markdown: editor.value } });
        const before = `${(editor.value.trim() ? editor.value : starts[0]).trimEnd()}\n\n`;
        editor.value = before + reply;
        edited();
        goTo(before.split("\n").length);
        say(desk.notice, "good", "The lab has been added at the end of the lesson.");
      } catch (error) {
        say(desk.notice, "failure", `No lab was added from that link, because ${causeOf(error)}.`);
      }
    },
  };
}
