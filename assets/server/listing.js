// The source with each finding under the line that it blames, as on the feedback pages.
import { button, el } from "./dom.js";
import { spaced } from "./words.js";

/** @typedef {import("./types.js").Finding} Finding @typedef {import("./types.js").SourceFile} SourceFile */

// A file at the size limit can have a million lines, which no browser lays out in good time.
const mostLines = 5000;
const linesAroundFindings = 3;

/** @param {Finding} finding */
const findingCard = (finding) =>
  el(
    "div",
    { class: `finding ${finding.severity}`, tabindex: -1 },
    el("strong", {}, spaced(finding.kind)),
    finding.severity === "warning" && " (a warning)",
    finding.case && ` in case ${finding.case}`,
    el("div", { class: "message" }, finding.message),
    finding.hint && el("div", {}, el("strong", {}, "Hint: "), finding.hint),
  );

/** @param {SourceFile} file @param {Map<Finding, HTMLElement>} cards */
function fileListing(file, cards) {
  const marks = [...cards].flatMap(([finding, card]) =>
    finding.places
      .map((place, index) => ({ place, card: index === 0 && card }))
      .filter(({ place }) => place.file === file.name),
  );
  const lines = file.text.replace(/\n$/, "").split("\n");
  const rows = lines.map((text, index) => {
    const number = index + 1;
    if (number > mostLines && !marks.some(({ place }) => Math.abs(place.line - number) <= linesAroundFindings))
      return null;
    const here = marks.filter(({ place }) => place.line === number);
    return [
      el("div", { class: here.length > 0 ? "line blamed" : "line", "data-line": number }, text),
      here.map(({ place }) => place.remark && el("div", { class: "remark" }, `↑ ${place.remark}`)),
      here.map(({ card }) => card),
    ];
  });
  return [
    el("h2", { class: "file" }, file.name),
    el("div", { class: "source" }, rows),
    lines.length > mostLines &&
      el("p", { class: "quiet" }, `After line ${mostLines}, only lines near findings are shown.`),
  ];
}

/** @param {Finding} finding @param {HTMLElement} card */
function pointerTo({ message, places: [place] }, card) {
  const show = () => {
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "center" });
  };
  return el("li", {}, button(`${place.file}:${place.line}`, show, { class: "plain" }), ` ${message.split("\n")[0]}`);
}

/** @param {SourceFile[]} files @param {Finding[]} findings */
export function listing(files, findings) {
  const cards = new Map(findings.map((finding) => [finding, findingCard(finding)]));
  const sources = files.map((file) => fileListing(file, cards));
  const placed = [...cards].filter(([, card]) => card.parentNode);
  const summary = findings.length > 0 && [
    el("h2", {}, "Findings"),
    [...cards.values()].filter((card) => !card.parentNode),
    placed.length > 0 &&
      el(
        "ul",
        {},
        placed.map(([finding, card]) => pointerTo(finding, card)),
      ),
  ];
  return { summary, sources };
}
