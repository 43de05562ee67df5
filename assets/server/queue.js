// The instructor's view of the machine and of what waits for it.
import { attemptTable } from "./attempt_table.js";
import { el, facts, refill } from "./dom.js";
import { link } from "./links.js";
import { onChange, poll } from "./poll.js";
import { ask } from "./signed_in.js";
import { counted } from "./words.js";

/** @param {import("./types.js").Status} status */
function statusReport({ machine, workers, waiting, queue, final_timing: finalTiming, problems, gpus }) {
  const unlisted = waiting - queue.filter((it) => it.state === "waiting").length;
  return [
    problems.map((text) => el("p", { class: "finding error" }, el("strong", {}, "Problem: "), text)),
    el(
      "p",
      { class: "headline" },
      `${queue.filter((it) => it.state === "running").length} running, ${waiting} waiting`,
    ),
    queue.length > 0 && attemptTable(queue, { leftOut: ["Time", "× ref."] }),
    unlisted > 0 && el("p", { class: "quiet" }, `and ${counted(unlisted, "more attempt")}`),
    facts([["Final timing under way", finalTiming]]),
    el("h2", {}, "Workers"),
    facts(
      workers.map(({ name, attempt }) => [
        name,
        attempt === null ? "idle" : link(`attempt ${attempt}`, ["attempt", attempt]),
      ]),
    ),
    el("h2", {}, "Machine"),
    el("p", {}, machine),
    gpus.length > 0
      ? facts(gpus.map(({ name, state }) => [name, state]))
      : el("p", { class: "quiet" }, "It has no GPU."),
  ];
}

/** @param {import("./types.js").Visit} visit */
export async function queueView({ signal }) {
  const report = el("div");
  const draw = onChange((/** @type {import("./types.js").Status} */ status) => refill(report, statusReport(status)));
  const update = async () => draw(await ask("staff/status"));
  await update();
  poll({ seconds: 2, signal }, update);
  return { title: "Queue", content: [el("h1", {}, "Queue"), report] };
}
