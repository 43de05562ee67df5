// The server's clock decides what is late, so countdowns follow it and not this machine's.

let skewMs = 0;

/** @param {?string} date an answer's Date header */
export function setClock(date) {
  const measured = Date.parse(date ?? "") - Date.now();
  // The header has whole seconds, and following every small difference would make a countdown stutter.
  if (Math.abs(measured - skewMs) > 2000) skewMs = measured;
}

/** Negative once it has passed. A deadline includes its whole minute. @param {string} deadline */
export function secondsUntil(deadline) {
  const end = (Math.floor(Date.parse(deadline) / 60_000) + 1) * 60_000;
  return Math.floor((end - Date.now() - skewMs) / 1000);
}
