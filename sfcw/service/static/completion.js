// Completes the name of a sememe or a role as it is typed, with words that use it.

import { get } from "./api.js";
import { html, isComposing, show } from "./dom.js";

let lists = 0;
const NONE = -1;

/**
 * Gives the field inside a holder with its list. `typed()` gives the `{ kind, text }` to complete, or nothing;
 * `take(name)` puts a choice in its place; `enter()` hears an Enter that chose nothing.
 * An empty `text` shows its list on focus, with nothing highlighted, so that Tab and Enter can pass over the field.
 */
export function completing(field, { lang, typed, take, enter }) {
  const offers = new Offers(field, { lang, typed, take });
  const [ask, close] = [() => offers.ask(), () => offers.close()];
  field.addEventListener("blur", close);
  for (const type of ["focus", "click"]) field.addEventListener(type, () => (typed()?.text === "" ? ask() : close()));
  field.addEventListener("input", (event) => (event.isComposing ? close() : ask()));
  field.addEventListener("compositionend", ask);
  field.addEventListener("keydown", (event) => offers.onkeydown(event, enter));

  const { list } = offers;
  const combobox = { role: "combobox", "aria-controls": list.id, "aria-expanded": false, "aria-autocomplete": "list" };
  const plain = { autocomplete: "off", autocapitalize: "none", spellcheck: false };
  for (const [name, value] of Object.entries({ ...combobox, ...plain })) field.setAttribute(name, value);
  return html("div", { class: "completing" }, field, list);
}

/** The list of names under a field. */
class Offers {
  list = html("ul", { id: `completions-${++lists}`, class: "completions", role: "listbox", tabindex: -1, hidden: "" });
  #names = [];
  #active = NONE;
  #latest = new AbortController();
  /** The pending request for typed text. Enter and Tab wait for it, and take its first name. */
  #asking = null;
  #field;
  #lang;
  #typed;
  #take;

  constructor(field, { lang, typed, take }) {
    [this.#field, this.#lang, this.#typed, this.#take] = [field, lang, typed, take];
    // A press on the list must not take the focus, which would close it.
    this.list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  ask() {
    const wanted = this.#typed();
    if (!wanted) return this.close();
    this.#latest.abort();
    const { signal } = (this.#latest = new AbortController());
    const answer = get("completions", { ...wanted, lang: this.#lang }, signal)
      .catch(() => ({ completions: [] }))
      .then(({ completions }) => signal.aborted || this.#offer(completions, wanted.text));
    if (wanted.text) this.#asking = answer;
    else this.#offer([]);
  }

  close() {
    this.#latest.abort();
    this.#offer([]);
  }

  async onkeydown(event, enter) {
    if (isComposing(event)) return event.stopPropagation();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isEnter = event.key === "Enter";
    const isTab = event.key === "Tab" && !event.shiftKey && (this.#asking || this.#active !== NONE);
    if ((isEnter || isTab) && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      await this.#asking;
      if (this.#active !== NONE) this.#choose(this.#active);
      else if (isEnter) enter();
    } else if (this.#names.length && (step || event.key === "Escape")) {
      event.preventDefault();
      event.stopPropagation();
      if (step) this.#activate(Math.max(this.#active + step, -1));
      else this.close();
    } else if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) this.close();
  }

  #offer(completions, text) {
    [this.#names, this.#active, this.#asking] = [completions.map(({ name }) => name), NONE, null];
    const options = completions.map((completion, place) => this.#option(completion, place));
    show(this.list, options);
    this.list.hidden = !options.length;
    this.#field.setAttribute("aria-expanded", !this.list.hidden);
    this.#field.removeAttribute("aria-activedescendant");
    if (options.length && text) this.#activate(0);
  }

  #choose(place) {
    const name = this.#names[place];
    this.close();
    this.#take(name);
  }

  #activate(place) {
    const items = [...this.list.children];
    this.#active = (place + items.length) % items.length;
    const active = items[this.#active];
    for (const item of items) item.setAttribute("aria-selected", item === active);
    this.#field.setAttribute("aria-activedescendant", active.id);
    active.scrollIntoView({ block: "nearest" });
  }

  #option({ name, meaning, examples }, place) {
    return html(
      "li",
      { id: `${this.list.id}-${place}`, role: "option", onclick: () => this.#choose(place) },
      html("b", {}, name.replace("|", " ")),
      meaning && ` ${meaning}`,
      html("small", {}, examples.join(", ")),
    );
  }
}
