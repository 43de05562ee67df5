// Builds elements. A string always becomes a text node, so what users wrote is never read as markup.

/** @typedef {Node | string | number | null | undefined | false | Children} Child */
/** @typedef {Array<Child>} Children */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/** @param {Child} child */
const isShown = (child) => child !== null && child !== undefined && child !== false && child !== "";

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(.../** @type {any[]} */ (children).flat(Infinity).filter(isShown));
}

/** @template {Element} T @param {T} node @param {Attributes} attributes @param {Child[]} children */
function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value === true) node.setAttribute(name, "");
    else if (isShown(value)) node.setAttribute(name, String(value));
  }
  fill(node, children);
  return node;
}

/**
 * An attribute whose value is a function listens for the event of that name.
 * @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export const el = (tag, attributes = {}, ...children) => furnish(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Fills again, and keeps a keyboard user's place. @param {Element} parent @param {Child[]} children */
export function refill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  fill(parent, children);
  if (!focused) return;
  /** @param {Element} control */
  const identity = (control) => control.getAttribute("href") ?? control.textContent;
  const controls = /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("a, button, summary")]);
  controls.find((control) => identity(control) === identity(focused))?.focus({ preventScroll: true });
}

/** @param {string} text @param {() => unknown} click @param {Attributes} attributes */
export const button = (text, click, attributes = {}) => el("button", { type: "button", click, ...attributes }, text);

/** Pairs without a value are left out. @param {[string, Child][]} pairs */
export const facts = (pairs) =>
  el(
    "dl",
    {},
    pairs.map(([name, value]) => isShown(value) && [el("dt", {}, name), el("dd", {}, value)]),
  );

/**
 * @template Row
 * @typedef {{title: string, cell: (row: Row) => Child, class?: string}} Column
 */

/**
 * A table whose rows become cards on a phone, where each cell shows its `data-title`.
 * @template Row @param {Column<Row>[]} columns @param {Row[]} rows
 */
export function table(columns, rows) {
  /** @param {Row} row */
  const cells = (row) => columns.map((it) => el("td", { class: it.class, "data-title": it.title }, it.cell(row)));
  return el(
    "table",
    { class: "cards" },
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        columns.map((it) => el("th", { scope: "col", class: it.class }, it.title)),
      ),
    ),
    el(
      "tbody",
      {},
      rows.map((row) => el("tr", {}, cells(row))),
    ),
  );
}
