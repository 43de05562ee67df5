import { secondsUntil } from "./clock.js";
import { el, fill } from "./dom.js";
import { counted, momentText } from "./words.js";

/** @param {number} seconds */
function remainingText(seconds) {
  const hours = Math.floor(seconds / 3600);
  if (hours >= 48) return `${counted(Math.floor(hours / 24), "day")} left`;
  const twoDigits = (/** @type {number} */ value) => String(Math.floor(value) % 60).padStart(2, "0");
  return `${hours}:${twoDigits(seconds / 60)}:${twoDigits(seconds)} left`;
}

/** @param {() => ?string} deadline asked each second, since the course may change it @param {AbortSignal} signal */
export function countdown(deadline, signal) {
  const node = el("span", { class: "countdown", role: "timer" });
  const tick = () => {
    if (signal.aborted) return;
    const due = deadline();
    if (!due) node.textContent = "No deadline";
    else if (secondsUntil(due) < 0) node.textContent = `Was due ${momentText(due)}`;
    else fill(node, `Due ${momentText(due)} · `, el("span", {}, remainingText(secondsUntil(due))));
    setTimeout(tick, 1000);
  };
  tick();
  return node;
}
