// Sends an attempt so that it is received once, however often it has to be tried.
import { isPassing, Problem } from "./api.js";
import { pause } from "./poll.js";
import { currentUser, isSamePerson } from "./session.js";
import { ask } from "./signed_in.js";
import { sizeText } from "./words.js";

/** @typedef {{kind: "submit" | "bench", lab: string, files: import("./types.js").SentFile[]}} Parcel */

const mostBodyBytes = 4 * 2 ** 20;
const secondsBetweenTries = [1, 2, 4];

/** The keys of what has no receipt yet. The server may have it all the same. @type {Map<string, string>} */
const openKeys = new Map();

const newKey = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

/**
 * @param {Parcel} parcel @param {import("./notice.js").Notice} notice
 * @returns {Promise<import("./types.js").Attempt>} the receipt
 */
export async function send(parcel, notice) {
  const sender = currentUser();
  const contents = JSON.stringify(parcel);
  // The server would refuse it before the browser has sent it all, which looks like a broken connection.
  if (contents.length > mostBodyBytes)
    throw new Problem(`the files may have about ${sizeText(0.75 * mostBodyBytes)} in all`);
  const key = openKeys.get(contents) ?? newKey();
  openKeys.set(contents, key);
  notice.say("Sending…");
  for (let tries = 0; ; ++tries) {
    try {
      const receipt = await ask("attempts", { body: { ...parcel, key } });
      openKeys.delete(contents);
      return receipt;
    } catch (error) {
      if (!isPassing(error)) throw error;
      const { message } = /** @type {Problem} */ (error);
      if (tries === secondsBetweenTries.length)
        throw new Problem(`${message}. You have no receipt yet, so send it again; it will not count twice`);
      notice.say("No receipt yet. Trying again…");
      await pause(secondsBetweenTries[tries]);
      if (!isSamePerson(sender, currentUser())) throw error;
    }
  }
}
