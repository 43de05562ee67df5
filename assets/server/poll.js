// Keeps a view up to date.
import { Problem } from "./api.js";
import { sentence } from "./words.js";

/** @param {number} seconds */
export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

async function untilVisible() {
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

/** @param {string} text */
function showTrouble(text) {
  const banner = /** @type {HTMLElement} */ (document.getElementById("connection"));
  if (banner.textContent !== text) banner.textContent = text;
}

/**
 * Calls `update` at intervals while the tab is visible, until the user leaves the view or `finished` holds.
 * @param {{seconds: number, signal: AbortSignal, finished?: () => boolean}} schedule
 * @param {() => Promise<void>} update
 */
export async function poll({ seconds, signal, finished = () => false }, update) {
  signal.addEventListener("abort", () => showTrouble(""));
  while (!finished()) {
    // The spread keeps a whole class from asking at the same moment.
    await pause(seconds * (0.8 + 0.4 * Math.random()));
    await untilVisible();
    if (signal.aborted) return;
    try {
      await update();
      if (!signal.aborted) showTrouble("");
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (!signal.aborted) showTrouble(`${sentence(error.message)} This page may be out of date. Trying again…`);
    }
  }
}

/**
 * Returns a function that passes a value on to `draw` only if it differs from the last one. Drawing the same again
 * would undo a selection, and make a screen reader repeat itself.
 * @template T @param {(value: T) => void} draw @returns {(value: T) => void}
 */
export function onChange(draw) {
  let last = "";
  return (value) => {
    const text = JSON.stringify(value);
    if (text !== last) draw(value);
    last = text;
  };
}
