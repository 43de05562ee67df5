// Shows the view that the URL's hash names.
import { currentAddress, hashOf } from "./address.js";
import { isPassing, Problem, request } from "./api.js";
import { attemptView } from "./attempt.js";
import { attemptsView, studentView } from "./attempts.js";
import { boardView, projectorView } from "./board.js";
import { classView } from "./class.js";
import { el, fill } from "./dom.js";
import { gradebookView } from "./gradebook.js";
import { labsView } from "./labs.js";
import { link } from "./links.js";
import { pause } from "./poll.js";
import { queueView } from "./queue.js";
import { handoutView, taskView } from "./reading.js";
import { onUserChange, refreshUser } from "./session.js";
import { signInView } from "./sign_in.js";
import { topBar } from "./top_bar.js";
import { sentence } from "./words.js";
import { workView } from "./work.js";

/**
 * @typedef {import("./types.js").Page} Page
 * @typedef {import("./types.js").Visit} Visit
 * @typedef {{view: (visit: Visit) => Page | Promise<Page>, roles?: string[], section?: string}} Route
 */

const students = ["student"];
const staff = ["instructor"];
const members = [...students, ...staff];

/** A route without roles is public. @type {Map<string, Route>} */
const routes = new Map(
  Object.entries({
    board: { view: boardView, section: "board" },
    projector: { view: projectorView },
    "sign-in": { view: signInView },
    handout: { view: handoutView, roles: members, section: "handout" },
    labs: { view: labsView, roles: members, section: "labs" },
    task: { view: taskView, roles: members, section: "labs" },
    work: { view: workView, roles: students, section: "labs" },
    attempts: { view: attemptsView, roles: members, section: "labs" },
    attempt: { view: attemptView, roles: members },
    queue: { view: queueView, roles: staff, section: "queue" },
    class: { view: classView, roles: staff, section: "class" },
    student: { view: studentView, roles: staff, section: "class" },
    gradebook: { view: gradebookView, roles: staff, section: "gradebook" },
  }),
);

const homes = { visitor: "board", student: "labs", instructor: "queue" };
const header = /** @type {HTMLElement} */ (document.getElementById("top"));
const main = /** @type {HTMLElement} */ (document.getElementById("view"));

/** @param {Route | undefined} route @param {Visit} visit */
function pageAt(route, visit) {
  if (!route) throw new Problem("there is no such page");
  if (!route.roles) return route.view(visit);
  if (!visit.user) return signInView();
  if (!route.roles.includes(visit.user.role)) throw new Problem(`this page is only for the ${route.roles[0]}`);
  return route.view(visit);
}

/** @param {AbortSignal} signal @returns {Promise<Page>} */
async function load(signal) {
  const [course, user] = await Promise.all([request("course"), refreshUser()]);
  if (signal.aborted) throw new Problem("another page was opened");
  const [asked] = currentAddress();
  if (asked === "" || (asked === "sign-in" && user))
    history.replaceState(null, "", hashOf([homes[user?.role ?? "visitor"]]));
  const [name, ...path] = currentAddress();
  const route = routes.get(name);
  fill(header, topBar(course, user, route?.section));
  const page = await pageAt(route, { course, user, path, signal });
  return { ...page, title: `${page.title} · ${course.title}` };
}

/** @param {unknown} error @param {AbortSignal} signal @returns {Page} */
function problemPage(error, signal) {
  if (!(error instanceof Problem)) throw error;
  if (isPassing(error)) pause(3).then(() => (signal.aborted ? undefined : show()));
  const next = isPassing(error) ? "Trying again…" : link("Go to the start", []);
  const title = "This page cannot be shown";
  return { title, content: [el("h1", {}, title), el("p", {}, sentence(error.message)), el("p", {}, next)] };
}

let visiting = new AbortController();

async function show() {
  visiting.abort();
  visiting = new AbortController();
  const { signal } = visiting;
  main.inert = true; // the page that is being left takes no more clicks
  const page = await load(signal).catch((error) => problemPage(error, signal));
  if (signal.aborted) return;
  document.title = page.title;
  fill(main, page.content);
  main.inert = false;
  // As after loading a page, the keyboard and screen readers go on from the new content.
  const start = page.start ?? main.querySelector("h1");
  if (start && start.tabIndex < 0) start.tabIndex = -1;
  scrollTo(0, 0);
  start?.focus();
  if (page.start instanceof HTMLHeadingElement) page.start.scrollIntoView();
}

addEventListener("hashchange", show);
onUserChange(() => {
  fill(main); // at once, since it is the last user's
  show();
});
show();
