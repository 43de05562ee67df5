// Where a student writes or uploads a file, and has it timed or hands it in.
import { goTo } from "./address.js";
import { secondsUntil } from "./clock.js";
import { button, el } from "./dom.js";
import { editor } from "./editor.js";
import { filePicker } from "./file_picker.js";
import { deadlineFor, labHeading, labOf } from "./lab_heading.js";
import { Notice } from "./notice.js";
import { send } from "./sender.js";
import { ask } from "./signed_in.js";
import { quotaText } from "./words.js";

/**
 * Where the files come from. `files` throws a Problem if there is nothing fit to send.
 * @typedef {{node: HTMLElement, files: () => Promise<import("./types.js").SentFile[]>, received?: () => void}} Origin
 */

/** The last choice holds for the next attempt too. @type {"editor" | "upload"} */
let way = "editor";

/** A late hand-in can cost points. @param {?string} deadline */
export const agreesIfLate = (deadline) =>
  !deadline || secondsUntil(deadline) >= 0 || confirm("The deadline has passed. Hand it in all the same?");

/** @param {Record<typeof way, Origin>} origins */
function wayChooser(origins) {
  /** @param {typeof way} chosen */
  const choose = (chosen) => {
    way = chosen;
    for (const [name, origin] of Object.entries(origins)) origin.node.hidden = name !== way;
  };
  /** @param {typeof way} value @param {string} text */
  const option = (value, text) =>
    el(
      "label",
      {},
      el("input", { type: "radio", name: "way", value, checked: value === way, change: () => choose(value) }),
      text,
    );
  choose(way);
  return el(
    "div",
    { class: "row", role: "radiogroup", "aria-label": "Where your file comes from" },
    option("editor", "Write or paste it here"),
    option("upload", "Upload files"),
  );
}

/** @param {import("./types.js").Visit} visit */
export async function workView(visit) {
  const lab = labOf(visit);
  const user = /** @type {import("./types.js").User} */ (visit.user);
  const { starter, starter_name: name } = await ask(`labs/${lab.lab}`);
  const mostBytes = visit.course.most_source_bytes;
  const origins = {
    editor: editor({ student: String(user.student), lab: lab.lab, name, starter, mostBytes }),
    upload: filePicker({ extension: lab.extension, mostBytes }),
  };
  const notice = new Notice();
  // A complaint is about what was there before.
  for (const { node } of Object.values(origins)) node.addEventListener("input", () => notice.say(""));
  /** @param {"submit" | "bench"} kind */
  const sendAs = (kind) =>
    notice.run(async () => {
      const origin = origins[way];
      const files = await origin.files();
      if (kind === "submit" && !agreesIfLate(deadlineFor(user, lab))) return;
      const receipt = await send({ kind, lab: lab.lab, files }, notice);
      if (visit.signal.aborted) return;
      origin.received?.();
      goTo(["attempt", receipt.id]);
    });
  const timed = lab.ranked && (lab.extension !== ".cu" || visit.course.device !== null);
  const benchLabel = timed ? "Time it" : "Check it";
  const content = [
    labHeading(visit, lab, "work"),
    wayChooser(origins),
    origins.editor.node,
    origins.upload.node,
    el(
      "div",
      { class: "row" },
      button(benchLabel, () => sendAs("bench")),
      button("Hand in", () => sendAs("submit"), { class: "primary" }),
    ),
    notice.node,
    el(
      "p",
      { class: "quiet" },
      `“${benchLabel}” runs a bench, which earns nothing. Only what you hand in is marked. ${quotaText(user)}`,
    ),
  ];
  return { title: `Your file for ${lab.lab}`, content };
}
