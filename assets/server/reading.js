// A lab's page and the handout. Theirs is the only HTML that the server sends, made from the kit's Markdown.
import { hashOf } from "./address.js";
import { el } from "./dom.js";
import { labHeading, labOf } from "./lab_heading.js";
import { link } from "./links.js";
import { ask } from "./signed_in.js";

/** @typedef {import("./types.js").Visit} Visit @typedef {import("./address.js").Address} Address */

/** As GitHub makes it, since the pages' links are written for that. @param {Element} heading */
const anchorOf = (heading) =>
  (heading.textContent ?? "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

/**
 * Where a link of the students' copy leads here, or null if it is to a file that the server does not show.
 * @param {HTMLAnchorElement} anchor @param {Address} here @param {import("./types.js").Course} course
 */
function targetOf(anchor, here, course) {
  const href = anchor.getAttribute("href") ?? "";
  if (/^(https?|mailto):/.test(href)) return href;
  const [file, ...fragment] = href.split("#");
  if (file === "") return hashOf([...here, ...fragment.map(decodeURIComponent)]);
  if (/(^|\/)handout\.md$/.test(file)) return hashOf(["handout", ...fragment]);
  if (!/^labs\/[^/]+\/README\.md$/.test(file)) return null;
  // A folder may hold several labs, and the handout's tables name them in the link's row.
  const names = [...(anchor.closest("tr") ?? anchor).querySelectorAll("code")].map((code) => code.textContent);
  const lab = course.labs.find((it) => names.includes(it.lab));
  return lab ? hashOf(["task", lab.lab]) : null;
}

/** @param {string} html @param {Address} here @param {import("./types.js").Course} course */
function article(html, here, course) {
  const template = el("template"); // which loads no images
  template.innerHTML = html;
  const { content } = template;
  for (const image of content.querySelectorAll("img")) image.replaceWith(image.alt);
  for (const anchor of content.querySelectorAll("a")) {
    const target = targetOf(anchor, here, course);
    if (target) anchor.href = target;
    else anchor.replaceWith(...anchor.childNodes);
  }
  for (const wide of content.querySelectorAll("table, pre")) {
    const scroller = el("div", { class: "wide" });
    wide.replaceWith(scroller);
    scroller.append(wide);
  }
  return el("article", {}, content);
}

/** @param {HTMLElement} page @param {string} [anchor] */
const headingAt = (page, anchor) =>
  /** @type {HTMLElement[]} */ ([...page.querySelectorAll("h2, h3, h4")]).find((it) => anchorOf(it) === anchor);

/** @param {Visit} visit */
export async function handoutView({ course, path: [anchor] }) {
  const page = article((await ask("handout")).html, ["handout"], course);
  return { title: "Handout", content: page, start: headingAt(page, anchor) };
}

/** @param {Visit} visit */
export async function taskView(visit) {
  const lab = labOf(visit);
  const page = article((await ask(`labs/${lab.lab}`)).html, ["task", lab.lab], visit.course);
  page.querySelector("h1")?.remove();
  const next =
    visit.user?.role === "student" && link("Work on your file", ["work", lab.lab], { class: "button primary" });
  const content = [labHeading(visit, lab, "task"), page, el("p", {}, next)];
  return { title: lab.title, content, start: headingAt(page, visit.path[1]) };
}
