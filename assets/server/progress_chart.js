// A student's progress, in the order of their attempts. It shows times against the reference, as ranks do, because the
// machine's own speed drifts between attempts. Places are in percent, so that the text keeps its size on a phone.
import { el, svg } from "./dom.js";
import { counted, durationText, kindNames, ratioText } from "./words.js";

/** @param {number} share */
const percent = (share) => `${(100 * share).toFixed(2)}%`;

/** @param {import("./types.js").Attempt[]} attempts newest first */
export function progressChart(attempts) {
  const timed = attempts.filter((it) => it.ratio).reverse();
  if (timed.length < 2) return null;
  const ratios = timed.map((it) => Number(it.ratio));
  // Times often fall a hundredfold, so the scale is logarithmic.
  const low = Math.log(Math.min(1, ...ratios) / 1.1);
  const high = Math.log(Math.max(1, ...ratios) * 1.1);
  const heightOf = (/** @type {number} */ ratio) => (Math.log(ratio) - low) / (high - low);
  const y = (/** @type {number} */ ratio) => percent(1 - heightOf(ratio));
  const x = (/** @type {number} */ index) => percent(0.02 + (0.96 * index) / (ratios.length - 1));
  /** @param {number} ratio @param {string} style */
  const level = (ratio, style) => [
    svg("line", { class: style, x1: 0, x2: "100%", y1: y(ratio), y2: y(ratio) }),
    svg("text", { x: -8, y: y(ratio) }, ratioText(ratio)),
  ];

  const grid = [0.1, 0.5, 0.9]
    .map((height) => Number(Math.exp(low + height * (high - low)).toPrecision(2)))
    .filter((ratio) => Math.abs(heightOf(ratio) - heightOf(1)) > 0.1) // clear of the reference's label
    .map((ratio) => level(ratio, "grid"));
  const path = ratios
    .slice(1)
    .map((ratio, index) =>
      svg("line", { class: "path", x1: x(index), y1: y(ratios[index]), x2: x(index + 1), y2: y(ratio) }),
    );
  const dots = timed.map(({ kind, id, median_us: us }, index) =>
    svg(
      "circle",
      { class: kind, cx: x(index), cy: y(ratios[index]), r: 5 },
      svg("title", {}, `${kindNames[kind]} ${id}: ${durationText(us)}`),
    ),
  );
  const summary =
    `${counted(ratios.length, "timed attempt")}: the first took ${ratioText(ratios[0])} the reference's time, ` +
    `the best ${ratioText(Math.min(...ratios))} and the latest ${ratioText(ratios[ratios.length - 1])}.`;
  const legend = "Full dots are hand-ins, the dashed line is the reference, and lower is faster.";
  return el(
    "figure",
    { class: "progress" },
    svg("svg", { role: "img", "aria-label": summary }, grid, level(1, "reference"), path, dots),
    el("figcaption", { class: "quiet" }, `${summary} ${legend}`),
  );
}
