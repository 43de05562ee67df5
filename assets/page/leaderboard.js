"use strict";

/** @param {string} text */
const bare = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {string} wanted */
function showOnly(wanted) {
  for (const row of document.querySelectorAll("tr[data-name]")) row.hidden = !bare(row.dataset.name).includes(wanted);
  for (const list of document.querySelectorAll("details")) {
    list.open = wanted !== "" && list.querySelector("tr:not([hidden])") !== null;
  }
}

/** @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const body = heading.closest("table").tBodies[0];
  const value = (row) => row.cells[heading.cellIndex].dataset.value;
  const order = (a, b) => (value(a) ? value(a) - value(b) : a.dataset.name.localeCompare(b.dataset.name));
  body.append(...[...body.rows].sort((a, b) => sign * order(a, b)));
}

const search = document.getElementById("search");
search.parentElement.hidden = false;
search.addEventListener("input", () => showOnly(bare(search.value.trim())));
for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}
