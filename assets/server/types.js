// The API's answers, as docs/server-api.md describes them, for editors and type checkers. No browser loads this file.

/**
 * @typedef {{lab: string, title: string, extension: string, ranked: boolean, deadline: ?string}} Lab
 * @typedef {{title: string, device: ?string, most_source_bytes: number, labs: Lab[]}} Course
 *
 * @typedef {{board_name: ?string, counts: ?number, deadline: ?string}} OwnLab
 * @typedef {{role: "student" | "instructor", student?: string, name?: string, benches_left?: number,
 *   hand_ins_left?: number, labs?: Record<string, OwnLab>}} User
 *
 * @typedef {{name: string, rank: ?number, median_us: ?number, ratio: ?number, late: boolean}} Entry
 * @typedef {{lab: string, state: "live" | "frozen" | "final", frozen_at: ?string, reference_us: ?number,
 *   entries: Entry[]}} Board
 *
 * @typedef {{file: string, line: number, text: string, remark: string}} Place
 * @typedef {{kind: string, severity: "error" | "warning", message: string, hint: string, case: ?string,
 *   places: Place[]}} Finding
 * @typedef {{median_us: number, low_us: number, high_us: number, ratio: number, rate: number, unit: string,
 *   percent_of_ceiling: ?number, flags: string[], held: ?string}} Timing
 * @typedef {{verdict: string, reason: ?string, device: {kind: string, name: ?string, fallback: ?string},
 *   findings: Finding[], checks: {name: string, status: string, reason: ?string}[], printed: string,
 *   timing: ?Timing}} Result
 * @typedef {{result: Result, reference: ?Timing, rival: ?Timing, picture: ?{base64: string, caption: string}}} Outcome
 * @typedef {{id: number, kind: "submit" | "bench" | "sweep", student: string, name: string, lab: string, file: string,
 *   received: string, late: boolean, state: "waiting" | "running" | "done", place: ?number, progress: ?string,
 *   verdict: ?string, median_us: ?number, ratio: ?number, outcome?: ?Outcome}} Attempt
 * @typedef {{name: string, text: string}} SourceFile
 * @typedef {{name: string, base64: string}} SentFile
 *
 * @typedef {{machine: string, workers: {name: string, attempt: ?number}[], waiting: number, queue: Attempt[],
 *   final_timing: ?string, problems: string[], gpus: {name: string, state: string}[]}} Status
 * @typedef {{verdict: string, rank: ?number, median_us: ?number, score: ?number, bonus_pending: boolean,
 *   days_late: number, attempt: ?number}} Mark
 * @typedef {{student: string, name: string, pseudonym: ?string, total: ?number, labs: Record<string, Mark>}} Student
 * @typedef {{text: string, lab: ?string, students: string[], attempt: ?number}} Concern
 * @typedef {{labs: {lab: string, state: Board["state"]}[], students: Student[], needs_a_look: Concern[]}} Class
 */

/**
 * What a view is given. `path` is the address after the view's name, and `signal` fires when the user leaves.
 * @typedef {{course: Course, user: ?User, path: string[], signal: AbortSignal}} Visit
 *
 * What it gives back. The page opens at `start`, or else at its heading.
 * @typedef {{title: string, content: import("./dom.js").Child, start?: ?HTMLElement}} Page
 */

export {};
