import { Problem } from "./api.js";
import { el } from "./dom.js";
import { sentence } from "./words.js";

/** The line under a form that says how its action went. */
export class Notice {
  node = el("p", { class: "notice", role: "status" });
  #busy = false;

  /** @param {string} text */
  say(text) {
    this.node.classList.remove("bad");
    this.node.textContent = text;
  }

  /** @param {string} text */
  complain(text) {
    this.node.classList.add("bad");
    this.node.textContent = sentence(text);
    this.node.scrollIntoView({ block: "nearest" });
  }

  /**
   * Runs one action at a time, so that a double click does it once, and shows its Problem if it has one. The buttons
   * are not disabled meanwhile, because that would take the keyboard's focus away.
   * @param {() => Promise<void>} action
   */
  async run(action) {
    if (this.#busy) return;
    this.#busy = true;
    try {
      await action();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.complain(error.message);
    } finally {
      this.#busy = false;
    }
  }
}
