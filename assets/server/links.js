// Links between the views.
import { hashOf } from "./address.js";
import { el } from "./dom.js";

/** @typedef {import("./address.js").Address} Address */

/** @param {import("./dom.js").Child} text @param {Address} address @param {import("./dom.js").Attributes} attributes */
export const link = (text, address, attributes = {}) => el("a", { href: hashOf(address), ...attributes }, text);

/** @param {string} label @param {{text: string, address: Address, current: boolean}[]} items */
export const tabs = (label, items) =>
  el(
    "nav",
    { class: "tabs", "aria-label": label },
    items.map((item) => link(item.text, item.address, { "aria-current": item.current && "page" })),
  );
