// Runs long jobs off the page's thread, in a second instance of the page's wasm.

/**
 * @typedef {object} Glue what wasm-bindgen makes of crates/web
 * @property {(options: { module_or_path: WebAssembly.Module }) => Promise<unknown>} default
 * @property {(job: Uint8Array, report: (progress: number) => void) => Uint8Array | undefined} work
 */

/**
 * @param {[WebAssembly.Module, string]} program
 * @returns {Promise<Glue>}
 */
async function load([module, glueUrl]) {
  const glue = /** @type {Glue} */ (await import(glueUrl));
  await glue.default({ module_or_path: module });
  return glue;
}

/** @type {Promise<Glue> | undefined} */
let loading;

// The first message is the program, and each later one a job. The replies are numbers for progress,
// then bytes for the answer; anything else tells the page that the job is lost.
addEventListener("message", async ({ data }) => {
  try {
    if (loading) postMessage((await loading).work(data, (progress) => postMessage(progress)));
    else await (loading = load(data));
  } catch (error) {
    postMessage(String(error));
  }
});
