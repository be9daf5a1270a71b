// Loads the wasm and starts the labs, or says in each lab why it could not.
{
  /**
   * @typedef {object} Glue what wasm-bindgen makes of crates/web
   * @property {(options: { module_or_path: WebAssembly.Module }) => Promise<unknown>} default
   * @property {(module: WebAssembly.Module, glueUrl: string) => void} start
   * @property {(text: string, options: string) => Report | Promise<Report>} solve
   *
   * @typedef {[json: string, numbers: Float64Array]} Report
   */

  const NO_WEBASSEMBLY =
    "This lab needs WebAssembly, which this browser lacks or has turned off. " +
    "Open the page in a current Firefox, Chrome or Safari. The lessons can be read without their labs.";
  const NOT_LOADED = "This lab could not be loaded. Check your connection and try again.";

  const { wasm = "", glue = "" } = document.currentScript?.dataset ?? {};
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

  const notice = () => {
    const paragraph = document.createElement("p");
    paragraph.className = "lab-unavailable";
    paragraph.textContent = hasWebAssembly ? `${NOT_LOADED} ` : NO_WEBASSEMBLY;
    if (hasWebAssembly) {
      const button = paragraph.appendChild(document.createElement("button"));
      button.type = "button";
      button.textContent = "Reload the page";
      button.addEventListener("click", () => location.reload());
    }
    return paragraph;
  };

  const loading = load();
  loading.catch((error) => {
    console.warn("Slopewise could not start its labs:", error);
    for (const lab of document.querySelectorAll("[data-lab]")) {
      lab.setAttribute("data-state", "error");
      // The page marks the place with the notice for readers who have no JavaScript.
      lab.querySelector("noscript")?.replaceWith(notice());
    }
  });

  // Only once this page has what it needs, and not for the readers of a site that merely embeds a lab.
  const keepOffline = () => navigator.serviceWorker?.register("offline.js");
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
      return JSON.stringify(options ?? {}, faithful) ?? "";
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
    const [json, numbers] = await (await loading).solve(typeof text === "string" ? text : "", asJson(options));
    const result = JSON.parse(json);
    const width = result.columns?.length ?? 0;
    for (let start = 0; start < numbers.length; start += width) {
      const row = [];
      for (let at = start; at < start + width; at++) row.push(Number.isFinite(numbers[at]) ? Number(numbers[at]) : null);
      result.rows?.push(row);
    }
    return result;
  };
  Object.assign(window, { slopewise: { solve } });
}
