// The form in which a word and its sense are described.

import { bindForm } from "./address.js";
import { html, options, show } from "./dom.js";
import { methodOptions } from "./methods.js";

/** The keys of a row that say which sense of its word is meant. */
const OF_THE_SENSE = ["definition", "context", "pos", "synset", "synonyms", "hypernyms", "translations"];
const READ_FROM_SCRIPT = ["en", "zh"];

export const ROW_KEYS = ["word", "lang", ...OF_THE_SENSE];

export function queryForm(form, methods, languages) {
  const fields = form.elements;
  const fill = bindForm(form);
  const [more, restore] = [form.querySelector("details"), form.querySelector(".restore")];
  let [asked, cleared] = [{}, []];

  show(fields.method, methodOptions(methods));
  show(fields.versus, html("option", { value: "" }, "nothing"), methodOptions(methods));
  show(fields.lang, options({ "": "by its script", ...languages }));
  fields.versus.parentElement.hidden = methods.length < 2;
  for (const select of form.querySelectorAll("select")) {
    select.addEventListener("change", () => fields.word.value && form.requestSubmit());
  }

  function bringBack() {
    for (const name of cleared) fields[name].value ||= asked[name];
    [cleared, restore.hidden] = [[], true];
  }
  restore.addEventListener("click", () => {
    bringBack();
    asked = {};
    fields.word.focus();
  });
  // What described the last word does not describe the next. A slip of the pen can have it back.
  fields.word.addEventListener("input", () => {
    if (fields.word.value === asked.word) return bringBack();
    const names = READ_FROM_SCRIPT.includes(asked.lang) ? [...OF_THE_SENSE, "lang"] : OF_THE_SENSE;
    const stale = names.filter((name) => asked[name] && fields[name].value === asked[name] && !cleared.includes(name));
    for (const name of stale) fields[name].value = "";
    cleared.push(...stale);
    restore.hidden = !cleared.some((name) => name !== "lang");
  });
  fields.synset.addEventListener("input", () => (fields.word.required = !fields.synset.value));

  return (state) => {
    fill(state);
    [asked, cleared, restore.hidden] = [state, [], true];
    fields.word.required = !state.synset;
    more.open = [...more.querySelectorAll("input")].some(({ value }) => value);
  };
}
