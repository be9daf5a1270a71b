// The composer's three rooms, and the way between them.
import { openMarking } from "./mark.js";
import { button, causeOf, find, say } from "./parts.js";
import { Press } from "./press.js";
import { openSetting } from "./set.js";
import { openWriting } from "./write.js";

// "Add as a lab" in the playground is aimed at this name.
window.name = "slopewise-composer";

const composer = find(document, ".composer");
const ROOMS = ["write", "homework", "marks"];
/** @param {string} name */
const room = (name) => find(composer, `[data-room=${name}]`);

function enterRoom() {
  const isLab = location.hash.startsWith("#state=");
  const wanted = isLab ? "write" : location.hash.slice(1);
  if (!ROOMS.includes(wanted)) return;
  for (const name of ROOMS) {
    room(name).hidden = name !== wanted;
    find(composer, `[href="#${name}"]`).ariaCurrent = name === wanted ? "page" : null;
  }
}

async function start() {
  const press = await Press.open(composer.dataset);
  const writing = openWriting(room("write"), press, (title, questions) => setting.offerOwn(title, questions));
  const setting = openSetting(room("homework"), press);
  const marking = openMarking(room("marks"), press, setting.drafts);

  const takeLab = () => {
    if (!location.hash.startsWith("#state=")) return;
    writing.addLab(location.hash);
    // Otherwise a reload would add it again.
    history.replaceState(null, "", "#write");
  };
  addEventListener("hashchange", takeLab);
  takeLab();

  // Left alone, the browser would leave the composer to show a file that misses its mark.
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    if (!room("marks").hidden) marking.drop(files);
    else (room("write").hidden ? setting : writing).drop(files[0]);
  });
  composer.dataset.ready = "";
}

addEventListener("hashchange", enterRoom);
enterRoom();
start().catch((error) => {
  for (const notice of composer.querySelectorAll("[data-notice]")) {
    say(notice, "failure", `Nothing here works yet: ${causeOf(error)}. `, button("Reload", () => location.reload()));
  }
});
