// One attempt, from its receipt to its outcome.
import { goTo } from "./address.js";
import { Problem } from "./api.js";
import { stateOf } from "./attempt_table.js";
import { base64Of } from "./bytes.js";
import { button, el, fill, refill } from "./dom.js";
import { link } from "./links.js";
import { Notice } from "./notice.js";
import { outcomeReport } from "./outcome.js";
import { onChange, poll } from "./poll.js";
import { send } from "./sender.js";
import { ask } from "./signed_in.js";
import { durationText, kindNames, momentText } from "./words.js";
import { agreesIfLate } from "./work.js";

/**
 * @typedef {import("./types.js").Attempt} Attempt
 * @typedef {import("./types.js").SourceFile} SourceFile
 * @typedef {import("./types.js").Visit} Visit
 */

/** @param {Attempt} attempt @param {boolean} own */
function receipt({ kind, file, name, student, lab, received, late }, own) {
  const meanings = {
    submit: "It is handed in, even if you close this page.",
    bench: "A bench is not handed in.",
    sweep: "It is not handed in. The sweep command shows its figures.",
  };
  return el(
    "p",
    {},
    el("code", {}, file),
    !own && [" from ", link(name, ["student", student])],
    ` for ${lab} was received on ${momentText(received)}`,
    late && kind === "submit" && el("span", { class: "tag late" }, "late"),
    ". ",
    own && meanings[kind],
  );
}

/** Findings name all files by paths that start with the main file's folder. @param {SourceFile[]} files */
function sendable(files) {
  const folder = files[0].name.slice(0, files[0].name.lastIndexOf("/") + 1);
  return Promise.all(
    files.map(async ({ name, text }) => ({
      name: name.startsWith(folder) ? name.slice(folder.length) : name,
      base64: await base64Of(new Blob([text])),
    })),
  );
}

/** @param {Visit} visit @param {Attempt} attempt @param {SourceFile[]} files @param {Notice} notice */
function studentActions({ user, signal }, { kind, verdict, lab }, files, notice) {
  const handIn = async () => {
    if (!agreesIfLate(user?.labs?.[lab]?.deadline ?? null)) return;
    const { id } = await send({ kind: "submit", lab, files: await sendable(files) }, notice);
    if (!signal.aborted) goTo(["attempt", id]);
  };
  return [
    kind !== "submit" &&
      verdict === "accepted" &&
      button("Hand in this file", () => notice.run(handIn), { class: "primary" }),
    link("Back to your file", ["work", lab]),
    link("Your attempts", ["attempts", lab]),
    link("Ranks", ["board", lab]),
  ];
}

/** @param {Visit} visit */
export async function attemptView(visit) {
  const [id] = visit.path;
  if (!/^\d+$/.test(id)) throw new Problem("there is no such attempt");
  const own = visit.user?.role === "student";
  /** @type {[Attempt, {files: SourceFile[]}]} */
  let [attempt, { files }] = await Promise.all([ask(`attempts/${id}`), ask(`attempts/${id}/source`)]);
  const state = el("p", { class: "headline", role: "status" });
  const actions = el("div", { class: "row" });
  const report = el("div");
  const notice = new Notice();

  const drawReport = onChange((/** @type {Attempt["outcome"]} */ outcome) =>
    fill(report, outcomeReport(outcome, files)),
  );
  const draw = onChange((/** @type {Attempt} */ now) => {
    const unfinished = now.state !== "done";
    fill(
      state,
      unfinished && el("progress", { "aria-hidden": "true" }),
      stateOf(now),
      now.median_us !== null && ` in ${durationText(now.median_us)}`,
    );
    refill(
      actions,
      own
        ? studentActions(visit, now, files, notice)
        : now.kind === "submit" && !unfinished && button("Regrade", () => notice.run(regrade)),
    );
    drawReport(now.outcome ?? null);
  });
  const update = async () => draw((attempt = await ask(`attempts/${id}`)));
  const followUntilDone = () =>
    poll({ seconds: 1, signal: visit.signal, finished: () => attempt.state === "done" }, update);
  const regrade = async () => {
    const { queued } = await ask("staff/regrade", { body: { attempt: attempt.id } });
    notice.say(queued > 0 ? "It was put back in the queue." : "It could not be put back in the queue.");
    await update();
    followUntilDone();
  };

  draw(attempt);
  followUntilDone();
  const title = `${kindNames[attempt.kind]} ${id}`;
  return { title, content: [el("h1", {}, title), receipt(attempt, own), state, actions, notice.node, report] };
}
