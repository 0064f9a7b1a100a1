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
  const [fields, more] = [form.elements, form.querySelector("details")];
  fillMenus(form, methods, languages);
  fields.word.addEventListener("input", () => {
    if (hasHan(fields.word.value) && !usesHan(fields.lang.value)) fields.lang.value = "";
  });
  fields.synset.addEventListener("input", () => (fields.word.required = !fields.synset.value));
  // Its listener must come before the one that reads the form.
  const { startFrom, heed } = leavingOutOldDetails(form);
  const fill = bindForm(form);

  return {
    fill(state) {
      fill(state);
      startFrom(state);
      fields.word.required = !state.synset;
      more.open = [...more.querySelectorAll("input")].some(({ value }) => value);
    },
    heed,
  };
}

function fillMenus(form, methods, languages) {
  const fields = form.elements;
  show(fields.method, methodOptions(methods));
  show(fields.versus, html("option", { value: "" }, "nothing"), methodOptions(methods));
  show(fields.lang, options({ "": "by its script", ...languages }));
  fields.versus.parentElement.hidden = methods.length < 2;
  for (const select of form.querySelectorAll("select")) {
    whenChosen(select, () => fields.word.value && form.requestSubmit());
  }
}

/** Strikes out the fields that still describe the last word, and empties them when the form is sent. */
function leavingOutOldDetails(form) {
  const [fields, leftOut] = [form.elements, form.querySelector(".left-out")];
  let [asked, isKept, isListed] = [{}, false, false];
  const unwanted = () => (isKept ? [] : oldDetails(fields, asked, isListed));
  function markUnwanted() {
    const names = unwanted();
    for (const name of ROW_KEYS) fields[name].classList.toggle("unwanted", names.includes(name));
    leftOut.hidden = !names.length;
    show(leftOut.firstElementChild, `The struck-out details were for “${asked.word}”, and will be left out.`);
  }

  leftOut.lastElementChild.addEventListener("click", () => {
    isKept = true;
    markUnwanted();
    fields.word.focus();
  });
  form.addEventListener("input", markUnwanted);
  form.addEventListener("submit", () => {
    for (const name of unwanted()) fields[name].value = "";
    if (ROW_KEYS.some((name) => fields[name].value !== (asked[name] ?? ""))) fields.sense.value = "";
  });

  return {
    startFrom(state) {
      [asked, isKept, isListed] = [state, false, false];
      markUnwanted();
    },
    /** Notes from its result whether the word that was last asked is listed. */
    heed({ senses, synset }) {
      isListed = senses.length > 0 || Boolean(synset);
      markUnwanted();
    },
  };
}

/** The names of the fields that are as they were `asked` for another word. None if only a typo was mended. */
function oldDetails(fields, asked, isListed) {
  const [before, after] = [asked.word, fields.word.value].map((word) => word?.trim().toLowerCase());
  // A listed word is no typo, or "unhappy" would keep the definition of "happy".
  if (!before || before === after || (!isListed && isTypo(before, after))) return [];
  const names = READ_FROM_SCRIPT.includes(asked.lang) ? [...OF_THE_SENSE, "lang"] : OF_THE_SENSE;
  return names.filter((name) => asked[name] && fields[name].value === asked[name]);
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
