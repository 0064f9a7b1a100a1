// Shows a file's columns, and lets the user say what each holds.

import { html, listed, options } from "./dom.js";

/** The most words in a heading. A longer cell is taken for a definition, and its row for data. */
const LONGEST_HEADING = 3;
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
  babelnet: "a BabelNet id",
  kdml: "a tree",
  sememes: "sememes",
};

/** Asks about a file that was refused for its headings. */
export const columnsQuestion = ({ message, headings }, read) =>
  html(
    "section",
    { class: "card" },
    html("h2", {}, "Which column holds what?"),
    html("p", { class: "gloss", role: "alert" }, message),
    columnPicker(
      headings.map((heading) => [heading, null]),
      { mayBeData: true, read },
    ),
  );

/** Says how a file was read. Each of `columns` is a heading and its meaning, and `chosen` is what the user said. */
export function columnsReport(columns, chosen, read) {
  if (!columns.length) return null;
  const isData = Object.values(chosen ?? {}).some((choice) => /^\d+$/.test(choice));
  const labelled = columns.map(([heading, meaning]) => [isData ? `column ${heading}` : heading, meaning]);
  const used = labelled.flatMap(([label, meaning]) => (meaning ? `“${label}” as ${MEANINGS[meaning]}` : []));
  const unused = labelled.flatMap(([label, meaning]) => (meaning ? [] : label));
  const rest = unused.length > 0 && ` Carried along, but not read: ${unused.join(", ")}.`;
  const summary = html("summary", {}, `Read ${listed(used)}.`, rest);
  return html("details", { class: "unused" }, summary, columnPicker(labelled, { isData, read }));
}

/** `read` gets what `--column` would set. With `mayBeData` the file may have no header; with `isData` it has none. */
function columnPicker(columns, { mayBeData, isData, read }) {
  const headings = columns.map(([heading]) => heading);
  const labels = headings.map((heading, place) => (isRepeated(heading) ? `${heading} (column ${place + 1})` : heading));
  const selects = labels.map((label) =>
    html("select", { class: "quiet", "aria-label": `What “${label}” holds`, onchange }, options(MEANINGS)),
  );
  columns.forEach(([, meaning], place) => (selects[place].value = meaning ?? ""));
  const noHeader = html("input", { type: "checkbox" });
  noHeader.checked = Boolean(mayBeData) && headings.some((heading) => heading.split(/\s+/).length > LONGEST_HEADING);

  function isRepeated(heading) {
    return headings.indexOf(heading) !== headings.lastIndexOf(heading);
  }
  /** A heading that is repeated, is blank or reads as a number does not name its column, but its place does. */
  function nameOf(place) {
    if (isData || noHeader.checked) return `${place + 1}`;
    const heading = headings[place];
    return isRepeated(heading) || /^(#|column )?\d*$/.test(heading) ? `#${place + 1}` : heading;
  }
  function onchange({ target }) {
    for (const other of selects) if (other !== target && other.value === target.value) other.value = "";
  }
  function onsubmit(event) {
    event.preventDefault();
    const switchedOff = columns.map(([, meaning]) => [meaning, ""]);
    const chosen = selects.map(({ value }, place) => [value, nameOf(place)]);
    read(Object.fromEntries([...switchedOff, ...chosen].filter(([meaning]) => meaning)));
  }

  const items = labels.map((label, place) => html("li", {}, html("strong", {}, label), selects[place]));
  return html(
    "form",
    { class: "columns", onsubmit },
    html("ul", {}, items),
    html(
      "div",
      { class: "actions" },
      html("button", { class: "primary" }, "Read the file again"),
      mayBeData && html("label", { class: "note" }, noHeader, " These are the first row's cells, not headings"),
    ),
  );
}
