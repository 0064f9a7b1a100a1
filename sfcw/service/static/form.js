// The form in which a word and its sense are described.

import { bindForm } from "./address.js";
import { html, options, show, whenChosen } from "./dom.js";
import { methodOptions } from "./methods.js";

/** The keys of a row that say which sense of its word is meant. */
const OF_THE_SENSE = ["definition", "context", "pos", "synset", "synonyms", "hypernyms", "translations"];
const READ_FROM_SCRIPT = ["en", "zh"];
const SCRIPTS_WITH_HAN = ["Hans", "Hant", "Jpan", "Kore"];
const LONGEST_TYPO = 2;

export const ROW_KEYS = ["word", "lang", ...OF_THE_SENSE];

export function queryForm(form, methods, languages) {
  const fields = form.elements;
  const [more, leftOut] = [form.querySelector("details"), form.querySelector(".left-out")];
  let [asked, isKept, isListed] = [{}, false, false];

  /** The fields that still describe the last word, and so are left out. They stay if only a typo was mended. */
  function unwanted() {
    const [before, after] = [asked.word, fields.word.value].map((word) => word?.trim().toLowerCase());
    // A listed word is no typo, or "unhappy" would keep the definition of "happy".
    if (isKept || !before || before === after || (!isListed && isTypo(before, after))) return [];
    const names = READ_FROM_SCRIPT.includes(asked.lang) ? [...OF_THE_SENSE, "lang"] : OF_THE_SENSE;
    return names.filter((name) => asked[name] && fields[name].value === asked[name]);
  }
  function markUnwanted() {
    const names = unwanted();
    for (const name of ROW_KEYS) fields[name].classList.toggle("unwanted", names.includes(name));
    leftOut.hidden = !names.length;
    show(leftOut.firstElementChild, `The struck-out details were for “${asked.word}”, and will be left out.`);
  }

  show(fields.method, methodOptions(methods));
  show(fields.versus, html("option", { value: "" }, "nothing"), methodOptions(methods));
  show(fields.lang, options({ "": "by its script", ...languages }));
  fields.versus.parentElement.hidden = methods.length < 2;
  for (const select of form.querySelectorAll("select")) {
    whenChosen(select, () => fields.word.value && form.requestSubmit());
  }

  leftOut.lastElementChild.addEventListener("click", () => {
    isKept = true;
    markUnwanted();
    fields.word.focus();
  });
  fields.word.addEventListener("input", () => {
    if (hasHan(fields.word.value) && !usesHan(fields.lang.value)) fields.lang.value = "";
  });
  fields.synset.addEventListener("input", () => (fields.word.required = !fields.synset.value));
  form.addEventListener("input", markUnwanted);
  // This comes before the listener that reads the form.
  form.addEventListener("submit", () => {
    for (const name of unwanted()) fields[name].value = "";
    if (ROW_KEYS.some((name) => fields[name].value !== (asked[name] ?? ""))) fields.sense.value = "";
  });
  const fill = bindForm(form);

  return {
    fill(state) {
      fill(state);
      [asked, isKept, isListed] = [state, false, false];
      markUnwanted();
      fields.word.required = !state.synset;
      more.open = [...more.querySelectorAll("input")].some(({ value }) => value);
    },
    /** Notes from its result whether the word that was last asked is listed. */
    heed({ senses, synset }) {
      isListed = senses.length > 0 || Boolean(synset);
      markUnwanted();
    },
  };
}

export const hasHan = (text) => /\p{Script=Han}/u.test(text);

const usesHan = (lang) => !lang || SCRIPTS_WITH_HAN.includes(new Intl.Locale(lang).maximize().script);

/** Whether they differ only in a short stretch: two letters swapped, or no more letters than they share. */
function isTypo(before, after) {
  const [old, mended] = [before, after].map((word) => [...word]);
  let shared = 0;
  for (const end of [0, -1]) {
    for (; old.length && old.at(end) === mended.at(end); shared++) {
      for (const rest of [old, mended]) rest.splice(end, 1);
    }
  }
  const changed = Math.max(old.length, mended.length);
  return changed <= LONGEST_TYPO && (changed <= shared || old.reverse().join() === mended.join());
}
