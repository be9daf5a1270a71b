// The composer's wasm, in a worker. `crates/site/src/compose/message.rs` has the other end.

/**
 * @typedef {{ id: string, prompt: string, variants: number, source: string, lab: string | null }} Asked
 * @typedef {{ line: number | null, message: string }} Fault
 * @typedef {{ html: string, title: string, faults: Fault[], questions: Asked[], papers: number }} Made
 * @typedef {{ name: string, heading: string, markdown: string, questions: Asked[] }} Lesson
 * @typedef {{ shipped: string[], starters: Record<string, string>, lessons: Lesson[] }} Kit
 * @typedef {{ name: string, bytes: Uint8Array<ArrayBuffer>, trouble?: string }} Attachment
 */

/** One formula, lab, question or receipt that takes longer is given up. */
const LONGEST_SILENCE_MS = 30_000;
/** The same, once the text that it came from has been changed. */
const OUTDATED_SILENCE_MS = 3000;
const WATCH_MS = 500;
export const NOT_LOADED = "the composer could not be loaded. Check your connection and try again";

/** The worker crashed or was given up, while at work on `place`. */
export class Stopped extends Error {
  /**
   * @param {string} message
   * @param {number | null} place
   */
  constructor(message, place) {
    super(message);
    this.place = place;
  }
}

/** @param {string} name */
async function fetched(name) {
  const response = await fetch(name).catch(() => null);
  if (!response?.ok) throw new Error(NOT_LOADED);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * @param {File} file
 * @param {number} megabytes the most that it may have
 * @returns {Promise<Attachment>}
 */
export async function attach(file, megabytes) {
  /** @param {string} trouble */
  const unread = (trouble) => ({ name: file.name, bytes: new Uint8Array(), trouble });
  if (file.size > megabytes * 1e6) return unread(`it is larger than the limit of ${megabytes} MB`);
  return file.arrayBuffer().then(
    (buffer) => ({ name: file.name, bytes: new Uint8Array(buffer) }),
    () => unread("the browser could not open it. If it is a folder, zip it"),
  );
}

export class Press {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #addresses;
  #kitBytes;

  /** @param {DOMStringMap} addresses */
  static async open(addresses) {
    return new Press(addresses, await fetched(addresses.kit ?? ""));
  }

  /**
   * @param {DOMStringMap} addresses
   * @param {Uint8Array} kitBytes
   */
  constructor(addresses, kitBytes) {
    this.#addresses = addresses;
    this.#kitBytes = kitBytes;
    /** @type {Kit} */
    this.kit = JSON.parse(new TextDecoder().decode(kitBytes));
  }

  /**
   * Requests are answered in turn. One that fails throws an error whose message is a clause.
   * @param {unknown} request
   * @param {Attachment[]} [files]
   * @param {() => boolean} [isOutdated]
   * @returns {Promise<{ reply: any, bytes: Uint8Array<ArrayBuffer> }>}
   */
  ask(request, files = [], isOutdated = () => false) {
    const answered = this.#queue.then(async () => {
      const line = JSON.stringify({ request, files: files.map(({ name, bytes, trouble }) => ({ name, size: bytes.length, trouble })) }, wellFormed);
      const message = await new Blob([line, "\n", ...files.map(({ bytes }) => bytes)]).arrayBuffer();
      const answer = await this.#exchange(await this.#hired(), new Uint8Array(message), isOutdated);
      const end = answer.indexOf("\n".charCodeAt(0));
      const { Ok, Err } = JSON.parse(new TextDecoder().decode(answer.subarray(0, end)));
      if (Err) throw new Error(Err);
      return { reply: Ok, bytes: answer.subarray(end + 1) };
    });
    this.#queue = answered.catch(() => {});
    return answered;
  }

  /**
   * @param {unknown} request for a zip, which is sent with the files that every zip needs
   */
  async zip(request) {
    const files = await Promise.all(this.kit.shipped.map(async (name) => ({ name, bytes: await fetched(name) })));
    return (await this.ask(request, files)).bytes;
  }

  /**
   * @param {File} file
   * @returns {Promise<string>}
   */
  async text(file) {
    return (await this.ask("text", [await attach(file, 2)])).reply;
  }

  async #hired() {
    if (this.#worker) return this.#worker;
    const { composerWasm = "", composerGlue, composerWorker = "" } = this.#addresses;
    // Fetched here, so that a slow connection is not taken for a worker that hangs.
    const module = await WebAssembly.compile(await fetched(composerWasm));
    const worker = new Worker(composerWorker, { type: "module" });
    worker.postMessage([module, `./${composerGlue}`]);
    await this.#exchange(worker, this.#kitBytes, () => false).catch(() => Promise.reject(new Error(NOT_LOADED)));
    return (this.#worker = worker);
  }

  /**
   * @param {Worker} worker
   * @param {Uint8Array} message
   * @param {() => boolean} isOutdated
   * @returns {Promise<Uint8Array<ArrayBuffer>>}
   */
  #exchange(worker, message, isOutdated) {
    return new Promise((resolve, reject) => {
      let silence = 0;
      /** @type {number | null} */
      let place = null;
      /** @param {string} why */
      const stop = (why) => {
        clearInterval(watch);
        worker.terminate();
        this.#worker = undefined;
        reject(new Stopped(why, place));
      };
      // Ticks are counted rather than the clock read, so that a computer's sleep is not taken for silence.
      const watch = setInterval(() => {
        silence += WATCH_MS;
        if (silence >= (isOutdated() ? OUTDATED_SILENCE_MS : LONGEST_SILENCE_MS)) stop(`this takes over ${LONGEST_SILENCE_MS / 1000} seconds to work out`);
      }, WATCH_MS);
      worker.onerror = () => stop(NOT_LOADED);
      worker.onmessage = ({ data }) => {
        if (typeof data === "number") return void ([silence, place] = [0, data]);
        if (!(data instanceof Uint8Array)) return stop("Slopewise hit a fault of its own, or ran out of memory, in working this out");
        clearInterval(watch);
        resolve(/** @type {Uint8Array<ArrayBuffer>} */ (data));
      };
      worker.postMessage(message);
    });
  }
}

/**
 * Half of a surrogate pair, which a paste can leave, is not text that Rust will read.
 * @param {string} _key
 * @param {unknown} value
 */
const wellFormed = (_key, value) => (typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value);
