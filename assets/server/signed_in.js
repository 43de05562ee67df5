import { isRefusal, request } from "./api.js";
import { currentUser, isSamePerson } from "./session.js";
import { askToSignInAgain } from "./sign_in.js";

/**
 * A request that needs a session. If that has ended, it waits until the same person has signed in again.
 * @param {string} path @param {import("./api.js").Options} [options]
 */
export async function ask(path, options) {
  const sender = currentUser();
  try {
    return await request(path, options);
  } catch (error) {
    if (!isRefusal(error, 401) || !currentUser()) throw error;
    await askToSignInAgain();
    if (!isSamePerson(sender, currentUser())) throw error;
    return request(path, options);
  }
}
