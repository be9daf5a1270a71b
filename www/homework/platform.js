// A learning platform, by the run-time interface of SCORM 1.2.

/**
 * @typedef {import("./keeper.js").Keeper} Keeper
 * @typedef {Record<string, (...words: string[]) => unknown>} Api
 */

/** What `cmi.suspend_data` holds. */
const ROOM = 4096;

/** @param {Window} frame */
function apiOf(frame) {
  try {
    return /** @type {{ API?: Api }} */ (frame).API;
  } catch {
    // A frame of another origin keeps its own counsel, but one above it may be ours.
    return undefined;
  }
}

/**
 * @param {Window | null} frame
 * @returns {Api | undefined}
 */
const apiAbove = (frame) => (frame ? (apiOf(frame) ?? apiAbove(frame.parent === frame ? null : frame.parent)) : undefined);

/** Up the frames, and then up those of the window that opened this one. */
export const findApi = () => apiAbove(window) ?? apiAbove(window.top?.opener ?? null);

/** @param {number} milliseconds */
function timespan(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const parts = [Math.min(9999, Math.floor(seconds / 3600)), Math.floor(seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(part).padStart(2, "0")).join(":");
}

/**
 * Begins a session. Throws, with a clause that says why, if the platform will not tell who the student is and what they did.
 * @param {Api} api
 * @returns {Keeper}
 */
export function connect(api) {
  /** @type {(name: string, ...words: string[]) => string} */
  const call = (name, ...words) => {
    try {
      return String(api[name](...words) ?? "");
    } catch {
      throw new Error("the platform has stopped answering");
    }
  };
  const refusal = () => {
    const code = call("LMSGetLastError");
    return new Error(`the platform refused${code === "0" ? "" : ` (error ${code})`}`);
  };
  /** @type {(name: string, ...words: string[]) => void} */
  const demand = (name, ...words) => {
    if (call(name, ...words) !== "true") throw refusal();
  };
  /** @param {string} element */
  const read = (element) => {
    const value = call("LMSGetValue", element);
    if (call("LMSGetLastError") !== "0") throw refusal();
    return value;
  };

  // A platform that was never told of the last page's end refuses to begin again, but still answers.
  const hasBegun = call("LMSInitialize", "") === "true";
  const [student, saved] = [read("cmi.core.student_id"), read("cmi.suspend_data")];
  if (!student.trim()) throw hasBegun ? new Error("the platform gave no student id") : refusal();
  const passMark = Number.parseFloat(call("LMSGetValue", "cmi.student_data.mastery_score"));
  const isForCredit = call("LMSGetValue", "cmi.core.credit") !== "no-credit";
  const began = performance.now();
  // Without this, a platform may start the next visit afresh.
  call("LMSSetValue", "cmi.core.exit", "suspend");

  return {
    student,
    saved,
    room: ROOM,
    isMarked: isForCredit,
    promise: isForCredit
      ? "Your answers and marks are being saved to the platform."
      : "Marks are not being saved: the platform opened this homework without credit, as for a preview or a review.",
    save({ suspended, percent, isSubmitted }) {
      demand("LMSSetValue", "cmi.suspend_data", suspended);
      if (percent !== null) {
        // These two are optional, so a refusal of them loses nothing.
        call("LMSSetValue", "cmi.core.score.min", "0");
        call("LMSSetValue", "cmi.core.score.max", "100");
        demand("LMSSetValue", "cmi.core.score.raw", String(percent));
      }
      const outcome = Number.isNaN(passMark) ? "completed" : (percent ?? 0) >= passMark ? "passed" : "failed";
      demand("LMSSetValue", "cmi.core.lesson_status", isSubmitted ? outcome : "incomplete");
      demand("LMSCommit", "");
    },
    finish() {
      call("LMSSetValue", "cmi.core.session_time", timespan(performance.now() - began));
      call("LMSFinish", "");
    },
  };
}
