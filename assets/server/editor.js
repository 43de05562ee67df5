// A plain text area, in which Tab moves on as it does anywhere else.
import { Problem } from "./api.js";
import { base64Of } from "./bytes.js";
import { button, el } from "./dom.js";
import { loadDraft, saveDraft } from "./drafts.js";
import { sizeText } from "./words.js";

/**
 * @param {{student: string, lab: string, name: string, starter: string, mostBytes: number}} task
 * @returns {import("./work.js").Origin}
 */
export function editor({ student, lab, name, starter, mostBytes }) {
  const kept = "Your draft is kept in this browser until you sign out.";
  const note = el("span", { class: "quiet" }, kept);
  /** @param {boolean} sent */
  const save = (sent) => {
    const saved = saveDraft(lab, { student, text: area.value, sent });
    note.textContent = saved ? kept : "This browser cannot keep your draft, so copy it before you leave.";
    note.className = saved ? "quiet" : "bad";
  };
  const area = el("textarea", {
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    input: () => save(false),
  });
  area.value = loadDraft(student, lab)?.text ?? starter;
  const restart = () => {
    if (area.value === starter || !confirm("Replace your draft with the starter?")) return;
    area.value = starter;
    save(true);
  };
  return {
    node: el(
      "div",
      {},
      el("label", { class: "field" }, name, area),
      el("div", { class: "row apart" }, note, button("Start again", restart)),
    ),
    async files() {
      const text = new Blob([area.value]);
      if (area.value.trim() === "") throw new Problem("the editor is empty");
      if (area.value.trim() === starter.trim())
        throw new Problem("the editor still holds the starter; fill in its TODOs first");
      if (text.size > mostBytes)
        throw new Problem(`the text has ${sizeText(text.size)}, and the limit is ${sizeText(mostBytes)}`);
      return [{ name, base64: await base64Of(text) }];
    },
    received: () => save(true),
  };
}
