// Predictions. What follows one has `data-awaits` until it is made or skipped. The style sheet hides that only on a
// screen with scripts, so the page reads in full without them and in print.

// The stored value is the number of the option, "sketched" or "skipped". A different format needs a different key.
const FOLDER = new URL(".", location.href).pathname;
const LESSON = document.querySelector("header[data-lesson]")?.getAttribute("data-lesson");
const IS_KEPT = !document.documentElement.hasAttribute("data-transient");

/** @param {HTMLElement} prediction */
function offer(prediction) {
  const id = prediction.dataset.prediction;
  const key = `${FOLDER} slopewise.prediction.v1/${LESSON}/${id}`;
  const radios = [...prediction.querySelectorAll("input")];
  const followers = new Map(
    [...document.querySelectorAll(`[data-follows="${id}"]`)].map((part) => [part, part.getAttribute("data-awaits") ?? ""]),
  );

  /** @param {string} text */
  const say = (text) => prediction.querySelector("[role=status]")?.replaceChildren(text);

  /** @param {string | null} made */
  const show = (made) => {
    prediction.dataset.state = made === null ? "open" : made === "skipped" ? "skipped" : "made";
    for (const radio of radios) Object.assign(radio, { checked: radio.value === made, disabled: made !== null });
    for (const [part, hides] of followers) {
      if (made === null) part.setAttribute("data-awaits", hides);
      else part.removeAttribute("data-awaits");
    }
    say(made === null ? "" : made === "skipped" ? "Skipped." : "Now see whether you were right.");
  };

  /** @param {string | null} made */
  const keep = (made) => {
    show(made);
    if (!IS_KEPT) return;
    try {
      if (made === null) localStorage.removeItem(key);
      else localStorage.setItem(key, made);
    } catch {
      // Storage is blocked or full, so the prediction lasts for this page only.
    }
  };

  const restore = () => {
    // Whoever is sent to a lab, or given it in a frame, has come to see it.
    const place = new URLSearchParams(location.hash.slice(1));
    const isSent = ["embed", "state"].some((name) => place.has(name)) || [...followers.keys()].some((each) => place.has(each.id));
    let made = null;
    try {
      made = localStorage.getItem(key);
    } catch {
      // Storage is blocked, so there is nothing to restore.
    }
    if (made !== null || isSent) show(made ?? "skipped");
  };

  /**
   * @param {Element | null} button
   * @param {() => Element | null | undefined} act gives what takes the focus, since the button goes
   */
  const onPress = (button, act) =>
    button?.addEventListener("click", () => {
      const next = act();
      if (next instanceof HTMLElement) next.focus({ preventScroll: true });
    });

  const again = prediction.querySelector("[data-again]");
  onPress(prediction.querySelector("[data-commit]"), () => {
    const chosen = radios.find((radio) => radio.checked);
    if (chosen) keep(chosen.value);
    else say("Choose one first.");
    return chosen && again;
  });
  for (const skip of document.querySelectorAll(`[data-skip="${id}"]`)) {
    onPress(skip, () => {
      keep("skipped");
      const answer = skip.closest(".callout");
      answer?.setAttribute("tabindex", "-1");
      return answer ?? again;
    });
  }
  onPress(again, () => {
    keep(null);
    return radios[0] ?? prediction.querySelector("[data-skip]");
  });
  prediction.addEventListener("submit", (event) => event.preventDefault());
  // A sketch is committed by asking the lab to compare it.
  for (const part of radios.length === 0 ? followers.keys() : []) {
    part.addEventListener("click", ({ target }) => target instanceof Element && target.matches('[data-press*="reveal"]') && keep("sketched"));
  }
  addEventListener("storage", (event) => event.key === key && show(event.newValue));
  addEventListener("hashchange", restore);
  restore();
}

for (const prediction of document.querySelectorAll("[data-prediction]")) {
  if (prediction instanceof HTMLElement) offer(prediction);
}
