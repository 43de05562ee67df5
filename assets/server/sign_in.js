// Signing in: as a page, and as a dialog over a page whose session has ended.
import { Problem } from "./api.js";
import { button, el } from "./dom.js";
import { Notice } from "./notice.js";
import { setUser, signIn } from "./session.js";

/** @param {() => void} [done] @param {import("./dom.js").Child} [otherButton] */
function signInForm(done, otherButton) {
  const notice = new Notice();
  const token = el("input", { type: "password", autocomplete: "current-password", class: "token" });
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    notice.run(async () => {
      token.focus();
      token.select();
      if (token.value.trim() === "") throw new Problem("paste your token first");
      notice.say("Signing in…");
      await signIn(token.value.trim());
      done?.();
    });
  };
  return el(
    "form",
    { submit },
    el("label", { class: "field" }, "Your token", token),
    el("div", { class: "row" }, el("button", { class: "primary" }, "Sign in"), otherButton),
    notice.node,
  );
}

/** @returns {import("./types.js").Page} */
export function signInView() {
  const form = signInForm();
  const help = "Paste the token that your instructor sent you. If you have lost it, ask them for a new one.";
  return {
    title: "Sign in",
    content: [el("h1", {}, "Sign in"), el("p", {}, help), form],
    start: form.querySelector("input"),
  };
}

/** @type {?Promise<void>} */
let asking = null;

/** Settles once someone has signed in or has cancelled. The page behind the dialog keeps what was typed or chosen. */
export function askToSignInAgain() {
  asking ??= new Promise((resolve) => {
    const close = () => {
      if (dialog.returnValue !== "signed in") setUser(null);
      dialog.remove();
      asking = null;
      resolve();
    };
    /** @type {HTMLDialogElement} */
    const dialog = el(
      "dialog",
      { close, "aria-labelledby": "ended" },
      el("h2", { id: "ended" }, "Your session has ended"),
      el("p", {}, "Sign in again to go on where you were."),
      signInForm(
        () => dialog.close("signed in"),
        button("Cancel", () => dialog.close()),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
  return asking;
}
