// Completes the name of a sememe or a role as it is typed, with words that use it.

import { get } from "./api.js";
import { html, show } from "./dom.js";

let lists = 0;

/**
 * Gives the field inside a holder with its list. `typed()` gives the `{ kind, text }` to complete, or nothing;
 * `take(name)` puts a choice in its place; `enter()` hears an Enter that chose nothing.
 */
export function completing(field, { lang, typed, take, enter }) {
  const id = `completions-${++lists}`;
  const list = html("ul", { id, class: "completions", role: "listbox", hidden: "" });
  let [names, active, asking, latest] = [[], 0, Promise.resolve(), new AbortController()];

  function offer(completions) {
    names = completions.map(({ name }) => name);
    show(list, completions.map(option));
    list.hidden = !names.length;
    field.setAttribute("aria-expanded", !list.hidden);
    field.removeAttribute("aria-activedescendant");
    if (names.length) activate(0);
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
  field.addEventListener("click", close);
  field.addEventListener("input", () => {
    const wanted = typed();
    if (!wanted) return close();
    latest.abort();
    const { signal } = (latest = new AbortController());
    const answer = get("completions", { ...wanted, lang }, signal).catch(() => ({ completions: [] }));
    asking = answer.then(({ completions }) => signal.aborted || offer(completions));
  });
  field.addEventListener("keydown", async (event) => {
    // The Enter that ends the typing of Chinese belongs to the input method.
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      await asking;
      if (names.length) choose(active);
      else enter();
    } else if (names.length && (step || event.key === "Escape")) {
      event.preventDefault();
      event.stopPropagation();
      if (step) activate(active + step);
      else close();
    } else if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) close();
  });

  const attributes = { role: "combobox", "aria-controls": id, "aria-expanded": false, "aria-autocomplete": "list" };
  const plain = { autocomplete: "off", autocapitalize: "none", spellcheck: false };
  for (const [name, value] of Object.entries({ ...attributes, ...plain })) field.setAttribute(name, value);
  return html("div", { class: "completing" }, field, list);
}
