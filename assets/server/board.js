// The leaderboard, as a page and for a projector.
import { goTo } from "./address.js";
import { changesOf, request } from "./api.js";
import { secondsUntil } from "./clock.js";
import { countdown } from "./countdown.js";
import { button, el, fill, refill } from "./dom.js";
import { deadlineFor, labOf } from "./lab_heading.js";
import { link, tabs } from "./links.js";
import { poll } from "./poll.js";
import { rankText, StandingsTable, standingsOf } from "./standings.js";
import { bare, durationText, momentText } from "./words.js";

/**
 * @typedef {import("./types.js").Board} Board
 * @typedef {import("./types.js").Lab} Lab
 * @typedef {import("./types.js").Visit} Visit
 * @typedef {import("./standings.js").Standing} Standing
 */

const projectedRows = 10;
const rowsAtFirst = 100; // a thousand are slow to draw again every few seconds
const nobodyYet = "Nobody has handed in a right file yet.";

/** The address's lab, or else the ranked one that is due next. @param {Visit} visit */
function chosenLab(visit) {
  if (visit.path[0]) return labOf(visit);
  const ranked = visit.course.labs.filter((lab) => lab.ranked);
  const open = ranked.filter((lab) => lab.deadline && secondsUntil(lab.deadline) >= 0);
  open.sort((a, b) => String(a.deadline).localeCompare(String(b.deadline)));
  return open[0] ?? ranked[0] ?? visit.course.labs[0];
}

/** @param {Board} board @param {Lab} lab */
function stateLine({ state, frozen_at: frozenAt, reference_us: reference }, lab) {
  const meanings = {
    live: "Ranks may change until the final timing.",
    frozen: `Hand-ins${frozenAt ? ` since ${momentText(frozenAt)}` : ""} count, but are not shown yet.`,
    final: "The best files were timed again, side by side.",
  };
  return [
    el(
      "span",
      {},
      el("strong", { class: `tag state ${state}` }, state),
      " ",
      lab.ranked ? meanings[state] : "This lab is not timed.",
    ),
    reference !== null && el("span", { class: "reference" }, `Reference ${durationText(reference)}`),
  ];
}

/**
 * Calls `draw` now and whenever the board changes. Returns the line that says how the contest stands.
 * @param {Visit} visit @param {Lab} lab @param {(standings: Standing[]) => void} draw
 */
async function follow({ user, signal }, lab, draw) {
  const changes = changesOf(`leaderboard/${lab.lab}`);
  const state = el("span", { class: "contents" });
  /** @type {?Standing[]} */
  let standings = null;
  let deadline = deadlineFor(user, lab);
  const update = async () => {
    const board = await changes();
    if (!board) return;
    standings = standingsOf(board.entries, standings);
    fill(state, stateLine(board, lab));
    draw(standings);
  };
  await update();
  poll({ seconds: 3, signal }, update);
  // A projector stays on while the instructor moves the deadline.
  if (!user?.labs)
    poll({ seconds: 20, signal }, async () => {
      const { labs } = /** @type {import("./types.js").Course} */ (await request("course"));
      deadline = labs.find((it) => it.lab === lab.lab)?.deadline ?? null;
    });
  return el(
    "p",
    { class: "contest" },
    state,
    countdown(() => deadline, signal),
  );
}

/** @param {Visit} visit */
export async function boardView(visit) {
  const lab = chosenLab(visit);
  const ownName = visit.user?.labs?.[lab.lab]?.board_name;
  const table = new StandingsTable();
  const own = el("p", { class: "row", role: "status" });
  const empty = el("p", { class: "quiet" });
  /** @type {Standing[]} */
  let all = [];
  let mostRows = rowsAtFirst;
  const drawFound = () => {
    const found = all.filter(({ name }) => bare(name).includes(bare(search.value)));
    const shown = found.filter(({ name }, index) => index < mostRows || name === ownName);
    table.draw(shown, ownName);
    showAll.hidden = shown.length === found.length;
    showAll.textContent = `Show all ${found.length}`;
    table.node.hidden = found.length === 0;
    fill(empty, found.length === 0 && (all.length === 0 ? nobodyYet : "No name matches."));
  };
  const showAll = button("", () => {
    mostRows = Infinity;
    drawFound();
  });
  const search = el("input", { type: "search", input: drawFound });
  const showOwnRow = () => {
    search.value = "";
    drawFound();
    table.node.querySelector(".own")?.scrollIntoView({ block: "center" });
  };
  const contest = await follow(visit, lab, (standings) => {
    all = standings;
    drawFound();
    const mine = all.find(({ name }) => name === ownName);
    const place = mine?.rank
      ? `in place ${rankText(mine)} of ${all.length}`
      : mine
        ? "without a rank"
        : "not listed yet";
    refill(
      own,
      ownName && el("span", {}, "You are ", el("strong", {}, ownName), `, ${place}.`),
      mine && button("Show my row", showOwnRow),
    );
  });
  const labs = visit.course.labs.map((it) => ({ text: it.lab, address: ["board", it.lab], current: it === lab }));
  const content = [
    el("h1", {}, lab.title, " ", el("small", {}, "leaderboard")),
    labs.length > 1 && tabs("Labs", labs),
    contest,
    own,
    el(
      "div",
      { class: "row apart" },
      el("label", {}, "Find a name ", search),
      link("Show on a projector", ["projector", lab.lab]),
    ),
    table.node,
    empty,
    showAll,
    el(
      "p",
      { class: "quiet" },
      "Files are ranked by their time against the reference, measured side by side. " +
        "Close ones share a rank, marked =. Late ones come after those that were on time.",
    ),
  ];
  return { title: `Leaderboard of ${lab.lab}`, content };
}

/** So that those below the top rows see their moves too. @param {Standing[]} standings */
function latestMove(standings) {
  const [last] = standings.filter((it) => it.move && it.rank).sort((a, b) => Number(b.move?.at) - Number(a.move?.at));
  return last && ["Latest: ", el("bdi", {}, last.name), `, ${durationText(last.median_us)}, place ${rankText(last)}`];
}

/** @param {Visit} visit */
export async function projectorView(visit) {
  const lab = chosenLab(visit);
  const table = new StandingsTable();
  const foot = el("p", { class: "row apart quiet" });
  const contest = await follow(visit, lab, (standings) => {
    table.draw(standings.slice(0, projectedRows));
    const more = standings.length - projectedRows;
    fill(
      foot,
      el("span", {}, standings.length === 0 ? nobodyYet : more > 0 && `and ${more} more`),
      el("span", {}, latestMove(standings)),
    );
  });
  addEventListener("keydown", (event) => event.key === "Escape" && goTo(["board", lab.lab]), { signal: visit.signal });
  const content = el(
    "div",
    { class: "projector" },
    el("h1", {}, lab.title, " ", el("small", {}, visit.course.title)),
    link("Leave (Esc)", ["board", lab.lab], { class: "leave" }),
    contest,
    table.node,
    foot,
  );
  return { title: `Leaderboard of ${lab.lab}`, content };
}
