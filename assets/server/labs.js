// The course's labs: where a student stands in each, or what the instructor can do with each.
import { secondsUntil } from "./clock.js";
import { countdown } from "./countdown.js";
import { button, el } from "./dom.js";
import { deadlineFor } from "./lab_heading.js";
import { link } from "./links.js";
import { Notice } from "./notice.js";
import { ask } from "./signed_in.js";
import { counted, countsText, quotaText } from "./words.js";

/** @typedef {import("./types.js").Lab} Lab */

/** @param {Lab} lab @param {import("./types.js").User} user */
function studentPart({ lab }, user) {
  const counts = user.labs?.[lab]?.counts ?? null;
  return [
    el("p", {}, countsText(counts)),
    el(
      "div",
      { class: "row" },
      link("Task", ["task", lab]),
      link("Your file", ["work", lab]),
      link("Your attempts", ["attempts", lab]),
      link("Ranks", ["board", lab]),
    ),
  ];
}

/** @param {Lab} lab @param {import("./types.js").Class} marks */
function instructorPart({ lab, ranked, deadline }, { labs, students }) {
  const notice = new Notice();
  const state = labs.find((it) => it.lab === lab)?.state;
  const accepted = students.filter((it) => it.labs[lab]?.verdict === "accepted").length;
  const open = deadline !== null && secondsUntil(deadline) >= 0;
  const regrade = async () => {
    if (!confirm(`Grade the hand-ins of ${lab} again? Marks and ranks may change.`)) return;
    const { queued } = await ask("staff/regrade", { body: { lab } });
    notice.say(`${counted(queued, "hand-in")} went back in the queue.`);
  };
  const timeFinally = async () => {
    if (!confirm(`Time each student's best file of ${lab} again, side by side? That decides ranks and bonuses.`))
      return;
    await ask("staff/final", { body: { lab } });
    notice.say("The final timing has been asked for. The queue's page shows it while it runs.");
  };
  return [
    el(
      "p",
      {},
      state && [el("strong", { class: `tag state ${state}` }, state), " "],
      `${accepted} of ${counted(students.length, "student")} accepted`,
    ),
    el(
      "div",
      { class: "row" },
      link("Task", ["task", lab]),
      link("Attempts", ["attempts", lab]),
      link("Ranks", ["board", lab]),
    ),
    el(
      "div",
      { class: "row" },
      button("Regrade the lab", () => notice.run(regrade)),
      ranked && !open && button("Run the final timing", () => notice.run(timeFinally)),
    ),
    ranked && open && el("p", { class: "quiet" }, "The final timing runs by itself after the deadline."),
    notice.node,
  ];
}

/** @param {import("./types.js").Visit} visit */
export async function labsView({ course, user, signal }) {
  const student = user?.role === "student" ? user : null;
  const marks = student ? null : await ask("staff/class");
  const cards = course.labs.map((lab) =>
    el(
      "section",
      { class: "card", "aria-label": lab.lab },
      el("h2", {}, lab.title, " ", el("small", {}, lab.lab)),
      el(
        "p",
        { class: "quiet" },
        countdown(() => deadlineFor(user, lab), signal),
      ),
      student ? studentPart(lab, student) : instructorPart(lab, marks),
    ),
  );
  const device = course.device
    ? `CUDA labs are timed on ${course.device}.`
    : "This server has no GPU, so CUDA labs are checked but not timed.";
  const content = [
    el("h1", {}, "Labs"),
    el(
      "p",
      { class: "quiet" },
      course.labs.some((lab) => lab.extension === ".cu") && `${device} `,
      student && quotaText(student),
    ),
    el("div", { class: "deck" }, cards),
  ];
  return { title: "Labs", content };
}
