// Loads the wasm and starts the labs, or says in each lab why it could not.
// Browsers that are too old must be able to read this far, so it does without ?. and ??.
{
  /**
   * @typedef {object} Glue what wasm-bindgen makes of crates/web
   * @property {(options: { module_or_path: WebAssembly.Module }) => Promise<unknown>} default
   * @property {(module: WebAssembly.Module, glueUrl: string) => void} start
   * @property {(text: string, options: string) => Report | Promise<Report>} solve
   *
   * @typedef {string | [json: string, numbers: Float64Array]} Report
   */

  /** Each follows the name of what cannot run. */
  const CAUSES = {
    file:
      "cannot run in a page that is opened as a file. Put the folder on a web server, " +
      "or run “python3 -m http.server” in it and open the address that it prints.",
    sandbox:
      "cannot run in this sandboxed frame. Open it in a tab of its own, " +
      "or ask the page’s author to add allow-same-origin to the frame’s sandbox.",
    old: "needs a newer browser: Chrome or Edge 117, Firefox 121, Safari 16.4, or later. The lessons can be read without their labs.",
    noWebAssembly: "needs WebAssembly, which is turned off in this browser. The lessons can be read without their labs.",
    policy:
      "is blocked by this host’s Content-Security-Policy. Ask whoever runs the site to allow " +
      "script-src 'self' 'wasm-unsafe-eval' and connect-src 'self', with no sandbox.",
    connection: "could not be loaded. Check your connection and try again.",
  };
  const EMPTY_MODULE = [0, 97, 115, 109, 1, 0, 0, 0];
  /** Declares the type of a function that returns a vector. */
  const SIMD_MODULE = [...EMPTY_MODULE, 1, 5, 1, 96, 0, 1, 123];
  const NEWEST_STYLES = ["selector(:has(a))", "(grid-template-rows: subgrid)", "(color: color-mix(in srgb, red, blue))"];

  const script = /** @type {HTMLElement} */ (document.currentScript);
  const { wasm = "", glue = "" } = script.dataset;
  const hasWebAssembly = typeof WebAssembly === "object";

  const compile = async () => {
    const response = await fetch(wasm);
    if (!response.ok) throw new Error(`${wasm} could not be fetched (${response.status})`);
    // Streaming needs the right media type, which not every host sends.
    return response.headers.get("Content-Type") === "application/wasm"
      ? WebAssembly.compileStreaming(response)
      : WebAssembly.compile(await response.arrayBuffer());
  };

  /** @returns {Promise<Glue>} */
  const load = async () => {
    if (!hasWebAssembly) throw new Error("this browser has no WebAssembly");
    const glueUrl = new URL(glue, document.baseURI).href;
    // A canvas does not redraw when a font arrives, so wait for the one that plots are labelled in.
    const font = document.fonts.load('1em "Slopewise Sans"').catch(() => {});
    const [module, exports] = await Promise.all([compile(), /** @type {Promise<Glue>} */ (import(glueUrl)), font]);
    await exports.default({ module_or_path: module });
    exports.start(module, glueUrl);
    return exports;
  };

  const mayCompile = () => {
    try {
      return Boolean(new WebAssembly.Module(new Uint8Array(EMPTY_MODULE)));
    } catch {
      return false;
    }
  };

  let isBlocked = false;

  /** The likeliest reason why loading failed. */
  const cause = () => {
    if (location.protocol === "file:") return CAUSES.file;
    // A sandbox takes the page's origin away. Outside a frame, only the host's policy can impose one.
    if (window.origin === "null") return window.top === window ? CAUSES.policy : CAUSES.sandbox;
    if (!NEWEST_STYLES.every((style) => CSS.supports(style))) return CAUSES.old;
    if (!hasWebAssembly) return CAUSES.noWebAssembly;
    if (!WebAssembly.validate(new Uint8Array(SIMD_MODULE))) return CAUSES.old;
    return isBlocked || !mayCompile() ? CAUSES.policy : CAUSES.connection;
  };

  /** @param {string} why */
  const notice = (why) => {
    const paragraph = document.createElement("p");
    paragraph.className = "lab-unavailable";
    paragraph.textContent = `This lab ${why} `;
    if (why === CAUSES.connection) {
      const button = paragraph.appendChild(document.createElement("button"));
      button.type = "button";
      button.textContent = "Reload the page";
      button.addEventListener("click", () => location.reload());
    } else if (why === CAUSES.sandbox) {
      const link = { href: location.href, target: "_blank", textContent: "Open the lab" };
      paragraph.append(Object.assign(document.createElement("a"), link));
    }
    return paragraph;
  };

  const explain = () => {
    const why = cause();
    for (const lab of document.querySelectorAll("[data-lab]")) {
      lab.setAttribute("data-state", "error");
      // The page marks the place with the notice for readers who have no JavaScript.
      const place = lab.querySelector("noscript, .lab-unavailable");
      if (place) place.replaceWith(notice(why));
    }
    // With no origin, the search's own script is not even loaded.
    const tally = document.querySelector(".search-tally");
    if (tally && (why === CAUSES.file || why === CAUSES.sandbox)) tally.textContent = `The search ${why}`;
  };

  const loading = load();
  // A homework's script waits for the wasm too.
  Object.assign(script, { loading, cause });
  loading.catch((error) => {
    console.warn("Slopewise could not start its labs:", error);
    explain();
  });
  // This may come before or after the failure that it explains.
  document.addEventListener("securitypolicyviolation", ({ blockedURI, disposition }) => {
    if (disposition !== "enforce" || ![wasm, glue].some((name) => blockedURI.endsWith(name))) return;
    isBlocked = true;
    loading.catch(explain);
  });

  // Only once this page has what it needs, and not for the readers of a site that merely embeds a lab.
  const keepOffline = async () => {
    const workers = navigator.serviceWorker;
    if (!workers) return;
    // The tools wait for a second page, unless this one is not a lesson or asks for a file.
    const wantsTools =
      workers.controller || !document.querySelector("header[data-lesson]") || document.querySelector("[type=file]");
    await workers.register("offline.js");
    const { active } = await workers.ready;
    if (wantsTools && active) active.postMessage("tools");
  };
  if (document.querySelector('meta[name="release"]') && window.top === window) {
    loading.then(keepOffline, keepOffline).catch((error) => console.warn("Slopewise will not work offline:", error));
  }

  /**
   * Left alone, NaN would become null and pass for "use the default", and a typed array an object.
   * @param {string} key
   * @param {unknown} value
   */
  const faithful = (key, value) => {
    if (typeof value === "number" && !Number.isFinite(value)) return String(value);
    return ArrayBuffer.isView(value) ? Array.from(/** @type {Float64Array} */ (value)) : value;
  };

  /** @param {unknown} options */
  const asJson = (options) => {
    try {
      const plain = JSON.stringify(options === undefined || options === null ? {} : options) || "";
      // A replacer takes three times as long, and most options have no use for one.
      return plain.includes("null") || plain.includes(":{") ? JSON.stringify(options, faithful) : plain;
    } catch {
      // The solver then reports that the options cannot be read.
      return "";
    }
  };

  /**
   * Rows are cut here, since wasm would need a call into JavaScript for every number.
   * @param {string} text
   * @param {object} [options]
   */
  const solve = async (text, options) => {
    const report = await (await loading).solve(typeof text === "string" ? text : "", asJson(options));
    if (typeof report === "string") return JSON.parse(report);
    const [json, numbers] = report;
    const result = JSON.parse(json);
    const width = result.columns.length;
    for (let start = 0; start < numbers.length; start += width) {
      const row = [];
      for (let at = start; at < start + width; at++) row.push(Number.isFinite(numbers[at]) ? Number(numbers[at]) : null);
      result.rows.push(row);
    }
    return result;
  };
  Object.assign(window, { slopewise: { solve } });
}
