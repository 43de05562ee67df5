// Who is signed in. The cookie is out of a script's reach, so only the server can tell.
import { isRefusal, request } from "./api.js";
import { forgetDrafts } from "./drafts.js";

/** @typedef {import("./types.js").User} User */

/** @type {User | null | undefined} undefined until the server has been asked */
let user;
let whenChanged = () => {};

// All tabs share the cookie. One that still showed the last user would hand in their work as the new user's.
const otherTabs = new BroadcastChannel("warplab session");
otherTabs.onmessage = async () => {
  const before = user;
  user = await fetchUser();
  if (!isSamePerson(before, user)) whenChanged();
};

/** @param {User | null | undefined} a @param {User | null | undefined} b */
export const isSamePerson = (a, b) => a?.role === b?.role && a?.student === b?.student;

/** @returns {Promise<?User>} */
const fetchUser = () => request("me").catch((error) => (isRefusal(error, 401) ? null : Promise.reject(error)));

/** @param {() => void} listener */
export function onUserChange(listener) {
  whenChanged = listener;
}

export const currentUser = () => user ?? null;

/** The user with their present quota and deadlines. */
export async function refreshUser() {
  if (user !== null) user = await fetchUser();
  return user;
}

/** @param {?User} next */
export function setUser(next) {
  const before = user;
  user = next;
  otherTabs.postMessage("changed");
  if (!isSamePerson(before, next)) whenChanged();
}

/** @param {string} token */
export async function signIn(token) {
  const next = await request("session", { body: { token } });
  forgetDrafts(next.student);
  setUser(next);
}

export async function signOut() {
  await request("session", { method: "DELETE" });
  forgetDrafts();
  setUser(null);
}
