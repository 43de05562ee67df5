// `export`, from the browser.
import { Problem } from "./api.js";
import { base64Of, blobOf } from "./bytes.js";
import { el, fill } from "./dom.js";
import { Notice } from "./notice.js";
import { ask } from "./signed_in.js";
import { sizeText } from "./words.js";

const mostBytes = 3_000_000; // what fits into a request as base64

/** @param {File | undefined} file */
function uploaded(file) {
  if (file && file.size > mostBytes)
    throw new Problem(`${file.name} has ${sizeText(file.size)}, which is too much here; use warplab export`);
  return file && base64Of(file);
}

/** @param {import("./types.js").Visit} visit */
export function gradebookView({ course, signal }) {
  const column = el("input", { type: "text", required: true });
  const scores = el(
    "select",
    {},
    course.labs.map(({ lab }) => el("option", { value: lab }, lab)),
    course.labs.length > 1 && el("option", {}, "the weighted sum of all labs"),
  );
  const file = el("input", { type: "file" });
  const scale = el("input", { type: "checkbox" });
  const overwrite = el("input", { type: "checkbox" });
  const result = el("div");
  const notice = new Notice();

  const fillIn = async () => {
    fill(result);
    notice.say("Filling it in…");
    const lab = course.labs[scores.selectedIndex]?.lab;
    const options = { column: column.value, lab, sum: !lab, scale: scale.checked, overwrite: overwrite.checked };
    const { name, base64, report } = await ask("staff/gradebook", {
      body: { ...options, base64: await uploaded(file.files?.[0]) },
    });
    const href = URL.createObjectURL(blobOf(base64));
    signal.addEventListener("abort", () => URL.revokeObjectURL(href));
    notice.say("It is filled in. Read the report before you upload it to your course system.");
    fill(
      result,
      el("pre", { class: "printed" }, report),
      el("a", { class: "button primary", href, download: name }, `Download ${name}`),
    );
  };
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    notice.run(fillIn);
  };
  const form = el(
    "form",
    { submit },
    el("label", { class: "field" }, "The column's heading", column),
    el("label", { class: "field" }, "Scores of", scores),
    el(
      "label",
      { class: "field" },
      "A gradebook that you have just exported; without one, the roster's file is filled",
      file,
    ),
    el("label", { class: "choice" }, scale, "Scale the scores, so that full points are the column's maximum"),
    el("label", { class: "choice" }, overwrite, "Also replace marks that warplab did not write"),
    el("div", { class: "row" }, el("button", {}, "Fill the gradebook")),
  );
  const intro = "This fills one column of your course system's gradebook, and leaves the rest as it is.";
  return { title: "Gradebook", content: [el("h1", {}, "Gradebook"), el("p", {}, intro), form, notice.node, result] };
}
