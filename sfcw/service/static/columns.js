// Shows a file's columns, and lets the user say what each holds.

import { html, options } from "./dom.js";

const MEANINGS = {
  "": "—",
  word: "the word",
  definition: "its definition",
  context: "a sentence with it",
  pos: "part of speech",
  lang: "language",
  synset: "a synset id",
  synonyms: "synonyms",
  hypernyms: "hypernyms",
  translations: "translations",
  id: "the row's id",
};

/** `read(columns)` gets a heading for each meaning. `mayBeData` says that the file may have no header at all. */
export function columnPicker(headings, { mayBeData, read }) {
  const selects = headings.map((heading) =>
    html("select", { class: "quiet", "aria-label": `What “${heading}” holds`, onchange }, options(MEANINGS)),
  );
  const isData = html("input", { type: "checkbox" });

  function onchange({ target }) {
    for (const other of selects) if (other !== target && other.value === target.value) other.value = "";
  }
  function onsubmit(event) {
    event.preventDefault();
    const chosen = selects.map(({ value }, place) => [value, isData.checked ? `${place + 1}` : headings[place]]);
    read(Object.fromEntries(chosen.filter(([meaning]) => meaning)));
  }

  const columns = headings.map((heading, place) => html("li", {}, html("strong", {}, heading), selects[place]));
  return html(
    "form",
    { class: "columns", onsubmit },
    html("ul", {}, columns),
    html(
      "div",
      { class: "actions" },
      html("button", { class: "primary" }, "Read the file again"),
      mayBeData && html("label", { class: "note" }, isData, " These are the first row's cells, not headings"),
    ),
  );
}
