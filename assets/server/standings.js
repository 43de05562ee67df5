// The leaderboard's table, which shows who has moved since it was last drawn.
import { el, fill } from "./dom.js";
import { durationText, ratioText } from "./words.js";

/**
 * @typedef {import("./types.js").Entry} Entry
 * @typedef {Entry & {key: string, tied: boolean, move?: {text: string, at: number}}} Standing
 */

const moveShownMs = 30_000;

/** @param {Entry | undefined} before @param {Entry} now */
function moveText(before, now) {
  if (!before || (before.rank === null && now.rank !== null)) return "new";
  if (before.rank === null || now.rank === null || Number(now.ratio) >= Number(before.ratio)) return null;
  return now.rank < before.rank ? `▲ ${before.rank - now.rank}` : "faster";
}

/** @param {Entry[]} entries @param {?Standing[]} earlier null for the first board @returns {Standing[]} */
export function standingsOf(entries, earlier) {
  const before = new Map(earlier?.map((it) => [it.key, it]));
  const namesakes = new Map();
  return entries.map((entry, index) => {
    namesakes.set(entry.name, (namesakes.get(entry.name) ?? 0) + 1);
    const key = `${namesakes.get(entry.name)} ${entry.name}`;
    const tied = entry.rank !== null && [index - 1, index + 1].some((other) => entries[other]?.rank === entry.rank);
    const text = earlier && moveText(before.get(key), entry);
    return { ...entry, key, tied, move: text ? { text, at: Date.now() } : before.get(key)?.move };
  });
}

/** @param {Standing} standing */
export const rankText = ({ rank, tied }) => (rank === null ? "–" : `${tied ? "=" : ""}${rank}`);

/** A badge that fades by itself. @param {Standing} standing */
function moveBadge({ move }) {
  const left = move ? move.at + moveShownMs - Date.now() : 0;
  if (!move || left <= 0) return null;
  const badge = el("span", { class: "tag move" }, move.text);
  setTimeout(() => badge.remove(), left);
  return badge;
}

export class StandingsTable {
  #body = el("tbody");
  node = el(
    "table",
    { class: "standings" },
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        el("th", { scope: "col", class: "number rank" }, "Rank"),
        el("th", { scope: "col" }, "Name"),
        el("th", { scope: "col", class: "number time" }, "Time"),
        el("th", { scope: "col", class: "number ratio" }, "× ref."),
        el("th", { scope: "col", class: "speed" }, "Speed"),
      ),
    ),
    this.#body,
  );

  /** @param {Standing[]} standings @param {?string} [ownName] */
  draw(standings, ownName) {
    const topSpeed = Math.max(1, ...standings.map(({ ratio }) => (ratio ? 1 / ratio : 0)));
    this.node.style.setProperty("--reference", String(1 / topSpeed));
    const tops = this.#rowTops();
    fill(
      this.#body,
      standings.map((standing) => {
        const own = standing.name === ownName;
        const bar = el("span", { class: "bar" });
        bar.style.setProperty("--speed", String(standing.ratio ? 1 / standing.ratio / topSpeed : 0));
        return el(
          "tr",
          { "data-key": standing.key, class: own ? "own" : standing.tied && "tied" },
          el("td", { class: "number rank" }, rankText(standing)),
          el(
            "td",
            { class: "name" },
            el("bdi", {}, standing.name),
            own && el("span", { class: "tag" }, "you"),
            standing.late && el("span", { class: "tag late" }, "late"),
            moveBadge(standing),
          ),
          el("td", { class: "number" }, durationText(standing.median_us) || "no time"),
          el("td", { class: "number ratio" }, ratioText(standing.ratio)),
          el("td", { class: "speed" }, bar),
        );
      }),
    );
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.#slideFrom(tops);
  }

  #rowTops() {
    return new Map([...this.#body.rows].map((row) => [row.dataset.key, row.getBoundingClientRect().top]));
  }

  /** @param {Map<string | undefined, number>} oldTops */
  #slideFrom(oldTops) {
    const tops = this.#rowTops();
    for (const row of this.#body.rows) {
      const top = Number(tops.get(row.dataset.key));
      const shift = (oldTops.get(row.dataset.key) ?? top) - top;
      if (shift !== 0 && top > 0 && top < innerHeight)
        row.animate({ transform: [`translateY(${shift}px)`, "none"] }, { duration: 700, easing: "ease-in-out" });
    }
  }
}
