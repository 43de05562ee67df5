// What a student has typed, kept in the browser until they sign out or someone else signs in.

/** @typedef {{student: string, text: string, sent: boolean}} Draft */

const prefix = "warplab draft ";

/** @returns {[string, Draft][]} */
function stored() {
  try {
    return Object.entries(localStorage)
      .filter(([key]) => key.startsWith(prefix))
      .map(([key, json]) => [key, JSON.parse(json)]);
  } catch {
    return []; // the browser forbids storage, which saveDraft reports
  }
}

/** @param {string} student @param {string} lab */
export const loadDraft = (student, lab) =>
  stored().find(([key, draft]) => key === prefix + lab && draft.student === student)?.[1] ?? null;

/** Returns whether the browser took it. @param {string} lab @param {Draft} draft */
export function saveDraft(lab, draft) {
  try {
    localStorage.setItem(prefix + lab, JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}

export const labsWithUnsentDrafts = () =>
  stored()
    .filter(([, draft]) => !draft.sent)
    .map(([key]) => key.slice(prefix.length));

/** @param {string} [spared] the student whose drafts stay */
export function forgetDrafts(spared) {
  for (const [key, draft] of stored()) {
    if (draft.student !== spared) localStorage.removeItem(key);
  }
}
