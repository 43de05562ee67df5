// Numbers and names as the command line words them.

/** @param {number} value */
export const threeDigits = (value) => value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0);

/** @param {?number} us */
export function durationText(us) {
  if (us === null) return "";
  if (us < 1e3) return `${threeDigits(us)} µs`;
  return us < 1e6 ? `${threeDigits(us / 1e3)} ms` : `${threeDigits(us / 1e6)} s`;
}

/** @param {?number} ratio */
export const ratioText = (ratio) => (ratio === null ? "" : `${threeDigits(ratio)}×`);

/** @param {number} bytes */
export function sizeText(bytes) {
  if (bytes < 1024) return counted(bytes, "byte");
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KiB` : `${Math.ceil((10 * bytes) / 2 ** 20) / 10} MiB`;
}

const moments = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** In the reader's time zone. @param {string} utc */
export const momentText = (utc) => moments.format(new Date(utc));

/** @param {number} count @param {string} noun */
export const counted = (count, noun, plural = `${noun}s`) => `${count} ${count === 1 ? noun : plural}`;

/** wrong_answer becomes "wrong answer". @param {string} name */
export const spaced = (name) => name.replaceAll("_", " ");

/** The server's messages are clauses, as on the command line. @param {string} clause */
export function sentence(clause) {
  const text = clause.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase()); // not in a file's name
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

/** For a search that ignores case and accents. @param {string} text */
export const bare = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

export const kindNames = { submit: "Hand-in", bench: "Bench", sweep: "Sweep" };

/** @param {import("./types.js").User} user */
export const quotaText = ({ benches_left: benches = 0, hand_ins_left: handIns = 0 }) =>
  `You have ${counted(benches, "bench", "benches")} and ${counted(handIns, "hand-in")} left this hour.`;

/** Not a link, since it may be a partner's, which the student cannot open. @param {?number} id */
export const countsText = (id) => (id === null ? "No hand-in counts yet." : `Hand-in ${id} counts so far.`);
