// Lists of attempts: those at a lab, and those of a student.
import { Problem } from "./api.js";
import { attemptTable } from "./attempt_table.js";
import { markCell } from "./class.js";
import { button, el, facts, refill } from "./dom.js";
import { labHeading, labOf } from "./lab_heading.js";
import { Notice } from "./notice.js";
import { onChange, poll } from "./poll.js";
import { progressChart } from "./progress_chart.js";
import { ask } from "./signed_in.js";
import { countsText, quotaText } from "./words.js";

/** @typedef {import("./types.js").Attempt} Attempt @typedef {import("./types.js").Visit} Visit */

const pageSize = 200;

/**
 * A list that keeps its newest page up to date, and fetches older pages when asked.
 * @template Extra
 * @param {{query: Record<string, string>, signal: AbortSignal, extra: () => Promise<Extra>}} source
 * @param {(attempts: Attempt[], extra: Extra) => import("./dom.js").Child} render
 */
async function liveList({ query, signal, extra }, render) {
  const node = el("div");
  const notice = new Notice();
  /** @type {Map<number, Attempt>} */
  const known = new Map();
  let complete = false;
  const draw = onChange((/** @type {[Attempt[], Extra, boolean]} */ [attempts, more]) => {
    const older = () => notice.run(() => load({ before: String(attempts[attempts.length - 1].id) }));
    refill(node, render(attempts, more), !complete && el("p", {}, button("Show older attempts", older)));
  });
  const load = async (range = {}) => {
    const [{ attempts }, more] = await Promise.all([
      ask(`attempts?${new URLSearchParams({ ...query, ...range })}`),
      extra(),
    ]);
    for (const attempt of attempts) known.set(attempt.id, attempt);
    complete ||= attempts.length < pageSize;
    draw([[...known.values()].sort((a, b) => b.id - a.id), more, complete]);
  };
  await load();
  poll({ seconds: 5, signal }, load);
  return [node, notice.node];
}

/** @param {Visit} visit */
export async function attemptsView(visit) {
  const lab = labOf(visit);
  /** @param {Attempt[]} attempts @param {import("./types.js").User} user */
  const render = (attempts, user) => {
    if (attempts.length === 0) return el("p", {}, "Nothing has been sent for this lab yet.");
    if (user.role === "instructor") return attemptTable(attempts, { leftOut: ["Lab"] });
    const counts = user.labs?.[lab.lab]?.counts ?? null;
    return [
      el("p", {}, countsText(counts), " ", quotaText(user)),
      progressChart(attempts),
      attemptTable(attempts, { leftOut: ["Student", "Lab"], counting: [counts] }),
    ];
  };
  const list = await liveList({ query: { lab: lab.lab }, signal: visit.signal, extra: () => ask("me") }, render);
  return { title: `Attempts at ${lab.lab}`, content: [labHeading(visit, lab, "attempts"), list] };
}

/** @param {Visit} visit */
export async function studentView({ path: [key], signal }) {
  const { students } = /** @type {import("./types.js").Class} */ (await ask("staff/class"));
  const student = students.find((it) => it.student === key);
  const marks = Object.entries(student?.labs ?? {});
  let name = student?.name;
  const list = await liveList({ query: { student: key }, signal, extra: async () => null }, (attempts) => {
    name ??= attempts[0]?.name; // the class's table may be a moment behind the queue
    if (attempts.length === 0) return el("p", {}, "Nothing has been sent to the server yet.");
    return attemptTable(attempts, { leftOut: ["Student"], counting: marks.map(([, mark]) => mark.attempt) });
  });
  if (name === undefined) throw new Problem("there is no such student");
  const content = [
    el("h1", {}, name, " ", el("small", {}, key)),
    facts([
      ["Pseudonym", student?.pseudonym],
      ...marks.map(([lab, mark]) => /** @type {[string, import("./dom.js").Child]} */ ([lab, markCell(mark)])),
      ["Total", student?.total ?? "no mark"],
    ]),
    el("h2", {}, "Attempts"),
    list,
  ];
  return { title: name, content };
}
