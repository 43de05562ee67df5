// What became of an attempt: its time, its findings, and what it printed.
import { el, facts } from "./dom.js";
import { listing } from "./listing.js";
import { durationText, ratioText, sentence, threeDigits } from "./words.js";

/** @typedef {import("./types.js").Outcome} Outcome */

/** @param {Outcome} outcome */
function timingFacts({ result: { timing }, reference, rival }) {
  if (!timing) return null;
  const interval = `${durationText(timing.low_us)} to ${durationText(timing.high_us)}`;
  const ceiling = timing.percent_of_ceiling ? `, ${Math.round(timing.percent_of_ceiling)}% of the ceiling` : "";
  return facts([
    ["Time", `${durationText(timing.median_us)}; the 95% interval is ${interval}`],
    [
      "Reference",
      reference && `${durationText(reference.median_us)}; this file takes ${ratioText(timing.ratio)} as long`,
    ],
    ["Earlier file", rival && `${durationText(rival.median_us)} in the same rounds`],
    ["Rate", `${threeDigits(timing.rate)} ${timing.unit}${ceiling}`],
    ["Disturbed by", timing.flags.join("; ")],
    ["Held for the instructor", timing.held],
  ]);
}

/** @param {import("./types.js").Result} result */
function remarks({ verdict, reason, device }) {
  const undecided = verdict === "not_run" || verdict === "grader_error";
  return [
    reason && sentence(reason),
    undecided && "This says nothing about the file, and is no mark.",
    device.kind === "emulated" &&
      `It ran in the emulator, which times nothing${device.fallback ? `: ${device.fallback}` : ""}.`,
  ].map((text) => text && el("p", {}, text));
}

/** @param {import("./types.js").Result} result */
const checkList = ({ checks, device }) =>
  checks.length > 0 &&
  el(
    "details",
    {},
    el("summary", {}, "What was checked"),
    facts([
      ["ran on", device.name],
      ...checks.map(
        ({ name, status, reason }) =>
          /** @type {[string, string]} */ ([name, reason ? `${status}: ${reason}` : status]),
      ),
    ]),
  );

/** @param {?Outcome | undefined} outcome @param {import("./types.js").SourceFile[]} files */
export function outcomeReport(outcome, files) {
  const { summary, sources } = listing(files, outcome?.result.findings ?? []);
  if (!outcome) return sources;
  const { result, picture } = outcome;
  return [
    remarks(result),
    timingFacts(outcome),
    checkList(result),
    summary,
    picture &&
      el(
        "figure",
        {},
        el("img", { src: `data:image/png;base64,${picture.base64}`, alt: "Where the output is wrong" }),
        el("figcaption", { class: "quiet" }, picture.caption),
      ),
    sources,
    result.printed && [el("h2", {}, "What it printed"), el("pre", { class: "printed" }, result.printed)],
  ];
}
