import { goTo } from "./address.js";
import { button, el } from "./dom.js";
import { labsWithUnsentDrafts } from "./drafts.js";
import { link, tabs } from "./links.js";
import { Notice } from "./notice.js";
import { signOut } from "./session.js";

const sections = {
  visitor: { board: "Leaderboard" },
  student: { labs: "Labs", handout: "Handout", board: "Leaderboard" },
  instructor: {
    queue: "Queue",
    class: "Students",
    labs: "Labs",
    gradebook: "Gradebook",
    handout: "Handout",
    board: "Leaderboard",
  },
};

async function leave() {
  const unsent = labsWithUnsentDrafts().join(", ");
  if (unsent && !confirm(`Signing out deletes your draft of ${unsent}, which you have not sent. Sign out?`)) return;
  await signOut();
  goTo(["board"]);
}

/** @param {import("./types.js").Course} course @param {?import("./types.js").User} user @param {string} [section] */
export function topBar(course, user, section) {
  const notice = new Notice();
  const items = Object.entries(sections[user?.role ?? "visitor"]).map(([view, text]) => ({
    text,
    address: [view],
    current: view === section,
  }));
  const account = user
    ? [el("span", {}, user.name ?? "Instructor"), button("Sign out", () => notice.run(leave))]
    : link("Sign in", ["sign-in"], { class: "button" });
  return [
    el("strong", {}, course.title),
    tabs("Sections", items),
    el("div", { class: "account" }, account),
    notice.node,
  ];
}
