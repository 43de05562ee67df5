// Attempts as rows.
import { el, table } from "./dom.js";
import { link } from "./links.js";
import { durationText, kindNames, momentText, ratioText, spaced } from "./words.js";

/** @typedef {import("./types.js").Attempt} Attempt */

/** @param {string} verdict */
export const verdictBadge = (verdict) => el("span", { class: `verdict ${verdict}` }, spaced(verdict));

/** @param {Attempt} attempt */
export function stateOf({ state, verdict, place, progress }) {
  if (state === "waiting") return place ? `waiting, number ${place} in the queue` : "waiting";
  return state === "running" ? `running${progress ? `: ${progress}` : ""}` : verdictBadge(String(verdict));
}

/**
 * @param {Attempt[]} attempts
 * @param {{leftOut?: string[], counting?: (?number)[]}} options titles of columns, and ids of the hand-ins that count
 */
export function attemptTable(attempts, { leftOut = [], counting = [] }) {
  /** @type {import("./dom.js").Column<Attempt>[]} */
  const columns = [
    {
      title: "Attempt",
      class: "lead",
      cell: ({ id, kind, late }) => [
        link(`${kindNames[kind]} ${id}`, ["attempt", id]),
        counting.includes(id) && el("span", { class: "tag counts" }, "counts"),
        late && kind === "submit" && el("span", { class: "tag late" }, "late"),
      ],
    },
    { title: "Student", cell: ({ name, student }) => link(name, ["student", student]) },
    { title: "Lab", cell: ({ lab }) => lab },
    { title: "Received", cell: ({ received }) => momentText(received) },
    { title: "Result", cell: stateOf },
    { title: "Time", class: "number", cell: (attempt) => durationText(attempt.median_us) },
    { title: "× ref.", class: "number", cell: ({ ratio }) => ratioText(ratio) },
  ];
  return table(
    columns.filter(({ title }) => !leftOut.includes(title)),
    attempts,
  );
}
