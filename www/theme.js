// Blocks the first paint, so that a chosen theme never flashes. Until one is chosen the styles follow the system.
{
  // The stored value is "light" or "dark". A different format needs a different key.
  const KEY = "slopewise.theme.v1";
  const root = document.documentElement;
  const systemDark = matchMedia("(prefers-color-scheme: dark)");

  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : systemDark.matches);

  const labelToggle = () => document.querySelector(".theme-toggle")?.setAttribute("aria-pressed", `${isDark()}`);

  /** @param {string | null | undefined} theme anything but "light" or "dark" follows the system */
  const apply = (theme) => {
    if (theme === "light" || theme === "dark") root.dataset.theme = theme;
    else delete root.dataset.theme;
    labelToggle();
    dispatchEvent(new Event("themechange"));
  };

  const restore = () => {
    try {
      apply(localStorage.getItem(KEY));
    } catch {
      // Storage is blocked, so there is no choice to restore.
    }
  };

  const toggle = () => {
    const theme = isDark() ? "light" : "dark";
    // Switching back to the system's theme means following the system again.
    const follows = (theme === "dark") === systemDark.matches;
    apply(follows ? null : theme);
    try {
      if (follows) localStorage.removeItem(KEY);
      else localStorage.setItem(KEY, theme);
    } catch {
      // Storage is blocked or full, so the choice lasts for this page only.
    }
  };

  restore();
  systemDark.addEventListener("change", () => apply(root.dataset.theme));
  addEventListener("storage", (event) => event.key === KEY && restore());
  addEventListener("pageshow", (event) => event.persisted && restore());
  addEventListener("DOMContentLoaded", () => {
    labelToggle();
    document.querySelector(".theme-toggle")?.addEventListener("click", toggle);
  });
}
