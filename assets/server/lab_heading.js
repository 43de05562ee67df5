// What the views of one lab have in common.
import { Problem } from "./api.js";
import { countdown } from "./countdown.js";
import { el } from "./dom.js";
import { tabs } from "./links.js";

/** @typedef {import("./types.js").Lab} Lab @typedef {import("./types.js").Visit} Visit */

/** The lab that the address names. @param {Visit} visit */
export function labOf({ course, path: [name] }) {
  const lab = course.labs.find((it) => it.lab === name);
  if (!lab) throw new Problem("this course has no such lab");
  return lab;
}

/** With the student's extension. @param {?import("./types.js").User} user @param {Lab} lab */
export const deadlineFor = (user, lab) => user?.labs?.[lab.lab]?.deadline ?? lab.deadline;

/** @param {Visit} visit @param {Lab} lab @param {string} current the view's name */
export function labHeading({ user, signal }, lab, current) {
  const views =
    user?.role === "student"
      ? { task: "Task", work: "Your file", attempts: "Your attempts", board: "Ranks" }
      : { task: "Task", attempts: "Attempts", board: "Ranks" };
  return [
    el("h1", {}, lab.title, " ", el("small", {}, lab.lab)),
    el(
      "p",
      { class: "quiet" },
      countdown(() => deadlineFor(user, lab), signal),
    ),
    tabs(
      "This lab",
      Object.entries(views).map(([view, text]) => ({ text, address: [view, lab.lab], current: view === current })),
    ),
  ];
}
