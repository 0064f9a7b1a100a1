// The service's token, which is kept for as long as the tab is open.

import { failure, show } from "./dom.js";

const KEY = "sfcw-token";

const form = document.getElementById("sign-in");
let asking = null;

export const currentToken = () => sessionStorage.getItem(KEY);

/** Resolves when the user has typed a token. All the calls that were refused share one question. */
export function askForToken() {
  return (asking ??= new Promise((resolve) => {
    const refusal = new Error("that is not this service's token; it may have changed");
    show(form.querySelector(".trouble"), currentToken() && failure(refusal));
    const focused = document.activeElement;
    form.reset();
    form.hidden = false;
    form.elements.token.focus();
    form.onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem(KEY, form.elements.token.value);
      [form.hidden, asking] = [true, null];
      focused.focus();
      resolve();
    };
  }));
}
