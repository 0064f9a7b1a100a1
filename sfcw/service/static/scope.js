// The part of the editor that says which sense a tree is for: what it means, its class, and what it replaces.

import { html, options } from "./dom.js";
import { PARTS_OF_SPEECH } from "./names.js";

const CLASSES = { "": "any", ...PARTS_OF_SPEECH };
const HINTS = ["definition", "context", "translations", "synonyms", "hypernyms"];

let groups = 0;

/** The scope to start with. An edit replaces a sense that the user named, but not one that sfcw guessed. */
export function usualScope({ typed, origin, senses, synset }, wasChosen) {
  if (synset && !typed.word && !typed.sense) return "synset";
  const isOwn = origin === "checked" && (senses[0]?.chance === 1 || !HINTS.some((name) => typed[name]));
  return wasChosen || isOwn || typed.sense || typed.synset ? "word" : "new";
}

/**
 * `answer` is the listed sense on show, and `kept` is what the user has already made of it, if anything.
 * Gives the elements, and `value()` for the edit.
 */
export function senseFields(answer, scope, kept) {
  const { typed, origin } = answer;
  const definition = html("input", { autocomplete: "off", placeholder: "Optional" });
  const pos = html("select", { "aria-label": "Its part of speech" }, options(CLASSES));
  const { element: scopes, radios, chosen, choose } = scopeChoice(answer);
  const touched = new Set();

  /** A new sense starts with only what the user typed. */
  function prefill() {
    const said = { definition: typed.definition, pos: typed.pos && answer.pos };
    const listed = { definition: typed.definition ?? answer.definition, pos: answer.pos };
    const facts = kept && chosen() === scope ? kept : chosen() === "new" ? said : listed;
    for (const [key, field] of Object.entries({ definition, pos })) {
      if (!touched.has(field)) field.value = facts[key] ?? "";
    }
  }
  for (const field of [definition, pos, ...radios]) {
    field.addEventListener("input", () => {
      touched.add(field);
      // A user who retypes the definition of their own sense more often means a second sense than a rewording.
      const isSecond = field === definition && origin === "checked" && !kept && !radios.some((r) => touched.has(r));
      if (isSecond) choose("new");
      prefill();
    });
  }

  choose(scope);
  prefill();
  const labelled = (text, field, kind) => html("label", { class: kind }, html("span", { class: "note" }, text), field);
  const fields = [labelled("What it means", definition, "definition"), labelled("Part of speech", pos, "pos")];
  return {
    elements: [html("div", { class: "node" }, fields), scopes],
    value: () => ({ definition: definition.value, pos: pos.value, scope: chosen() }),
  };
}

/** The radio buttons that say what an edit replaces. They have no `element` if it can only be a new sense. */
function scopeChoice({ word, sense, synset, origin }) {
  const isListed = sense || synset || (origin && origin !== "predicted");
  const labels = {
    new: `A new sense of “${word}”`,
    ...(isListed && { word: `In place of this sense, for “${word}” alone` }),
    ...(synset && { synset: "In place of this sense, for every word of its synset" }),
  };
  const name = `scope-${++groups}`;
  const radios = Object.keys(labels).map((value) => html("input", { type: "radio", name, value }));
  const choices = radios.map((radio) => html("label", { class: "note" }, radio, ` ${labels[radio.value]}`));
  const group = html("div", { class: "scope", role: "radiogroup", "aria-label": "Save it as" }, choices);
  return {
    element: radios.length > 1 && group,
    radios,
    chosen: () => radios.find(({ checked }) => checked).value,
    choose: (wanted) => ((radios.find(({ value }) => value === wanted) ?? radios[0]).checked = true),
  };
}
