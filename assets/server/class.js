// The instructor's table of students, and what needs a look.
import { verdictBadge } from "./attempt_table.js";
import { el, fill, refill, table } from "./dom.js";
import { link } from "./links.js";
import { onChange, poll } from "./poll.js";
import { ask } from "./signed_in.js";
import { bare, counted, durationText, spaced } from "./words.js";

/** @typedef {import("./types.js").Student} Student @typedef {import("./types.js").Class} Class */

/** @param {import("./types.js").Mark | undefined} mark */
export function markCell(mark) {
  if (!mark) return null;
  const details = [
    mark.rank !== null && `rank ${mark.rank}`,
    durationText(mark.median_us),
    mark.bonus_pending && "bonus pending",
    mark.days_late > 0 && `${counted(mark.days_late, "day")} late`,
  ];
  const verdict = verdictBadge(mark.verdict);
  return [
    el("strong", {}, mark.score ?? "no mark"),
    " ",
    mark.attempt === null ? verdict : link(verdict, ["attempt", mark.attempt]),
    el("small", {}, details.filter(Boolean).join(", ")),
  ];
}

/** @param {import("./types.js").Concern[]} concerns */
const concernList = (concerns) =>
  concerns.length > 0 && [
    el("h2", {}, "Needs a look"),
    el(
      "ul",
      { class: "concerns" },
      concerns.map(({ text, lab, students, attempt }) =>
        el(
          "li",
          { class: "finding warning" },
          el("strong", {}, [lab, students.join(", ")].filter(Boolean).join(": ")),
          el("div", {}, text),
          attempt !== null && link(`Attempt ${attempt}`, ["attempt", attempt]),
        ),
      ),
    ),
  ];

/** @param {Student} student */
const searchText = ({ name, student, pseudonym, labs }) =>
  bare([name, student, pseudonym, ...Object.values(labs).map((mark) => spaced(mark.verdict))].join("\n"));

/** Orders by their names in the menu. Ties stay in the order of the students' names. @param {string[]} labs */
function ordersFor(labs) {
  const last = Number.MAX_SAFE_INTEGER;
  /** @type {Map<string, (student: Student) => number>} */
  const orders = new Map([
    ["name", () => 0],
    ["total, highest first", (/** @type {Student} */ it) => -(it.total ?? -1)],
    ["total, lowest first", (/** @type {Student} */ it) => it.total ?? -1],
  ]);
  for (const lab of labs) orders.set(`rank in ${lab}`, (it) => it.labs[lab]?.rank ?? last);
  return orders;
}

/** @param {Class} marks @param {Student[]} students */
const studentTable = (marks, students) =>
  table(
    [
      {
        title: "Student",
        class: "lead",
        cell: (it) => [link(it.name, ["student", it.student]), el("small", {}, it.pseudonym)],
      },
      ...marks.labs.map(({ lab }) => ({ title: lab, cell: (/** @type {Student} */ it) => markCell(it.labs[lab]) })),
      { title: "Total", class: "number", cell: (it) => it.total ?? "no mark" },
    ],
    students,
  );

/** @param {import("./types.js").Visit} visit */
export async function classView({ course, signal }) {
  const orders = ordersFor(course.labs.filter((lab) => lab.ranked).map(({ lab }) => lab));
  const concerns = el("div");
  const count = el("span", { class: "quiet", role: "status" });
  const list = el("div", { class: "wide" });
  /** @type {Class} */
  let marks;
  const drawTable = () => {
    const placeOf = /** @type {(student: Student) => number} */ (orders.get(order.value));
    const found = marks.students.filter(
      (it) => searchText(it).includes(bare(spaced(search.value))) || it.student === search.value,
    );
    found.sort((a, b) => placeOf(a) - placeOf(b) || a.name.localeCompare(b.name));
    fill(count, `${found.length} of ${counted(marks.students.length, "student")}`);
    refill(list, found.length > 0 && studentTable(marks, found));
  };
  const search = el("input", { type: "search", placeholder: "name or verdict", input: drawTable });
  const order = el(
    "select",
    { change: drawTable },
    [...orders.keys()].map((name) => el("option", {}, name)),
  );
  const draw = onChange((/** @type {Class} */ now) => {
    marks = now;
    refill(concerns, concernList(marks.needs_a_look));
    drawTable();
  });
  const update = async () => draw(await ask("staff/class"));
  await update();
  poll({ seconds: 10, signal }, update);
  const content = [
    el("h1", {}, "Students"),
    concerns,
    el("h2", {}, "Marks"),
    el("div", { class: "row" }, el("label", {}, "Find ", search), el("label", {}, "Sort by ", order), count),
    list,
  ];
  return { title: "Students", content };
}
