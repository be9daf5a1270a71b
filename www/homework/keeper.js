// Where a homework's work is kept when there is no platform to keep it.

/**
 * @typedef {object} Keeper
 * @property {string} student
 * @property {string} saved what it held when the page opened
 * @property {number} room the most characters that it keeps
 * @property {boolean} isMarked whether the marks reach the lecturer without a receipt
 * @property {string} promise what the page says while saving works
 * @property {(work: { suspended: string, percent: number | null, isSubmitted: boolean }) => void} save throws, with a clause
 * @property {() => void} [finish]
 * @property {string} [key] its key in the browser's storage
 */

const ROOM = 1_000_000;

/**
 * Under the student's id, so that the next student at this browser starts with their own work.
 * @param {string} stem starts the keys of this homework
 * @param {string} student
 * @returns {Keeper}
 */
export function inBrowser(stem, student) {
  const key = `${stem}/${student.replace(/\s/g, "").toLowerCase()}`;
  let saved = "";
  try {
    saved = localStorage.getItem(key) ?? "";
  } catch {
    // Storage is blocked, which the first save reports.
  }
  return {
    student,
    saved,
    key,
    room: ROOM,
    isMarked: false,
    promise: "Marks are not being sent anywhere. Your work stays in this browser: hand in a receipt.",
    save({ suspended }) {
      try {
        localStorage.setItem(key, suspended);
      } catch {
        throw new Error("this browser’s storage is full or blocked");
      }
    },
  };
}

/**
 * For a preview, or with a `cause` for a platform that would not begin.
 * @param {string} student
 * @param {string} [cause]
 * @returns {Keeper}
 */
export const nowhere = (student, cause) => ({
  student,
  saved: "",
  room: ROOM,
  isMarked: false,
  promise: "This is a preview. Marks are not being saved.",
  save() {
    if (cause) throw new Error(cause);
  },
});

/**
 * The id that this tab last worked under, so that a reload need not ask again.
 * @param {string} stem
 * @param {string} [student] to remember; empty forgets
 */
export function tabStudent(stem, student) {
  try {
    if (student !== undefined) sessionStorage.setItem(stem, student);
    return sessionStorage.getItem(stem) ?? "";
  } catch {
    return "";
  }
}
