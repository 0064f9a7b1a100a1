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
  const id = `completions-${++lists}`;
  const list = html("ul", { id, class: "completions", role: "listbox", tabindex: -1, hidden: "" });
  let [names, active, latest] = [[], NONE, new AbortController()];
  /** The pending request for typed text. Enter and Tab wait for it, and take its first name. */
  let asking = null;

  function ask() {
    const wanted = typed();
    if (!wanted) return close();
    latest.abort();
    const { signal } = (latest = new AbortController());
    const answer = get("completions", { ...wanted, lang }, signal)
      .catch(() => ({ completions: [] }))
      .then(({ completions }) => signal.aborted || offer(completions, wanted.text));
    if (wanted.text) asking = answer;
    else offer([]);
  }
  function offer(completions, text) {
    [names, active, asking] = [completions.map(({ name }) => name), NONE, null];
    show(list, completions.map(option));
    list.hidden = !names.length;
    field.setAttribute("aria-expanded", !list.hidden);
    field.removeAttribute("aria-activedescendant");
    if (names.length && text) activate(0);
  }
  function close() {
    latest.abort();
    offer([]);
  }
  function choose(place) {
    const name = names[place];
    close();
    take(name);
  }
  function activate(place) {
    active = (place + names.length) % names.length;
    for (const [other, item] of [...list.children].entries()) item.setAttribute("aria-selected", other === active);
    field.setAttribute("aria-activedescendant", `${id}-${active}`);
    list.children[active].scrollIntoView({ block: "nearest" });
  }
  const option = ({ name, meaning, examples }, place) =>
    html(
      "li",
      { id: `${id}-${place}`, role: "option", onclick: () => choose(place) },
      html("b", {}, name.replace("|", " ")),
      meaning && ` ${meaning}`,
      html("small", {}, examples.join(", ")),
    );

  // A press on the list must not take the focus, which would close it.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  field.addEventListener("blur", close);
  for (const type of ["focus", "click"]) field.addEventListener(type, () => (typed()?.text === "" ? ask() : close()));
  field.addEventListener("input", (event) => (event.isComposing ? close() : ask()));
  field.addEventListener("compositionend", ask);
  field.addEventListener("keydown", async (event) => {
    if (isComposing(event)) return event.stopPropagation();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isEnter = event.key === "Enter";
    const isTab = event.key === "Tab" && !event.shiftKey && (asking || active !== NONE);
    if ((isEnter || isTab) && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      await asking;
      if (active !== NONE) choose(active);
      else if (isEnter) enter();
    } else if (names.length && (step || event.key === "Escape")) {
      event.preventDefault();
      event.stopPropagation();
      if (step) activate(Math.max(active + step, -1));
      else close();
    } else if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) close();
  });

  const attributes = { role: "combobox", "aria-controls": id, "aria-expanded": false, "aria-autocomplete": "list" };
  const plain = { autocomplete: "off", autocapitalize: "none", spellcheck: false };
  for (const [name, value] of Object.entries({ ...attributes, ...plain })) field.setAttribute(name, value);
  return html("div", { class: "completing" }, field, list);
}
