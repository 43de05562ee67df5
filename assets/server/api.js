// Requests to the server. docs/server-api.md is the contract.
import { setClock } from "./clock.js";

/** Something that the user is told in the error's own words. */
export class Problem extends Error {}

/** No answer came, so the server may or may not have got the request. */
export class Unreachable extends Problem {
  constructor() {
    super("the server cannot be reached");
  }
}

export class Refusal extends Problem {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error @param {number} status */
export const isRefusal = (error, status) => error instanceof Refusal && error.status === status;

/** Whether the same request may succeed in a moment. @param {unknown} error */
export const isPassing = (error) => error instanceof Unreachable || isRefusal(error, 408) || isRefusal(error, 503);

/** @typedef {{method?: string, body?: object, etag?: ?string}} Options */

/** @param {string} path @param {Options} options @returns {Promise<{json: any, etag: ?string} | null>} */
async function exchange(path, { body, etag, method = body ? "POST" : "GET" }) {
  const headers = new Headers({ "X-Warplab": "1" });
  if (body) headers.set("Content-Type", "application/json");
  if (etag) headers.set("If-None-Match", etag);
  const signal = AbortSignal.timeout(body ? 70_000 : 15_000); // the server gives a body 60 s to arrive
  const response = await fetch(`api/v1/${path}`, {
    method,
    headers,
    signal,
    cache: "no-store",
    body: JSON.stringify(body),
  }).catch(() => Promise.reject(new Unreachable()));
  setClock(response.headers.get("Date"));
  if (response.status === 304) return null;
  const json = await response.json().catch(() => null);
  if (response.ok && json) return { json, etag: response.headers.get("ETag") };
  // What is not JSON was cut off, or comes from a proxy.
  if (!json && (response.ok || response.status >= 500)) throw new Unreachable();
  throw new Refusal(response.status, json?.error ?? `the request was refused with status ${response.status}`);
}

/** @param {string} path under /api/v1 @param {Options} options */
export const request = async (path, options = {}) => (await exchange(path, options))?.json;

/** Returns a function that fetches the path, or gives null if it is as it was last time. @param {string} path */
export function changesOf(path) {
  /** @type {?string} */
  let etag = null;
  return async () => {
    const answer = await exchange(path, { etag });
    if (answer) etag = answer.etag;
    return answer?.json ?? null;
  };
}
