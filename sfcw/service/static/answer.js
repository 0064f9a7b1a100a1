// A result's tree, and the trees that stand beside it.

import { differences } from "./compare.js";
import { copyButton, counted, gauge, html, listed } from "./dom.js";
import { keyButton } from "./key.js";
import { PARTS_OF_SPEECH } from "./names.js";
import { stage } from "./trees.js";

const UNREMARKABLE = [undefined, null, "input", "sense"];

/** Who vouches for an answer, or why there is none. */
export function badge({ origin, status }) {
  const standing = origin ?? status;
  return html("span", { class: `badge ${standing}` }, standing);
}

/** The LLM, the dictionary or the notes, if the definition is from one of those. */
export const definedBy = ({ definition_source: source }) => !UNREMARKABLE.includes(source) && `defined by ${source}`;

export const gloss = (sense) =>
  html(
    "p",
    { class: "gloss" },
    sense.pos && html("i", {}, `${PARTS_OF_SPEECH[sense.pos]} `),
    sense.definition,
    definedBy(sense) && html("span", { class: "badge source" }, definedBy(sense)),
  );

export const heading = (result, text = result.word) =>
  html(
    "div",
    {},
    html("div", { class: "title" }, html("h2", { lang: result.lang }, text), badge(result)),
    gloss(result),
    result.context && html("p", { class: "gloss context", lang: result.lang }, result.context),
  );

export const confidence = (result) =>
  result.confidence !== null &&
  result.confidence < 1 &&
  html(
    "div",
    { class: "confidence" },
    html("span", {}, "Confidence", keyButton("confidence")),
    gauge(result.confidence, "Confidence"),
  );

/** The result as it would be had another of its senses come first. */
export function withSense(result, place) {
  if (!place) return result;
  const sense = result.senses[place];
  const ofTheFirst = { babelnet: null, alternatives: [], ranking: [], central: null, explanation: null, warnings: [] };
  return { ...result, ...ofTheFirst, definition_source: "sense", status: statusOf(sense), ...sense };
}

export const statusOf = ({ origin }) => (origin === "predicted" ? "predicted" : "known");

/** Given a `rival` answer, the card marks what only this one has. */
export function answerCard({ method, json, result, senses, place, trees }, { lexicon, isCompared, rival }) {
  const drawing = result.sememes.length ? trees.figure(result, isCompared ? 1 : 1.15) : abstention(result);
  // A fallback may have answered in the chosen scorer's place.
  const stoodIn = result.scorer && result.scorer !== method.query.scorer;
  const answerer = stoodIn ? method.labelWith(result.scorer) : method.label;
  return html(
    "article",
    { class: "card answer" },
    html("header", {}, heading(result, isCompared ? answerer : result.word), confidence(result)),
    stoodIn && html("p", { class: "note" }, `${method.query.scorer} had no answer, so ${result.scorer} gave this one.`),
    stage(drawing),
    trees.reading(result),
    rival && result.sememes.length > 0 && differences(drawing, result, rival),
    notes(result),
    html(
      "div",
      { class: "kdml" },
      html("code", {}, result.kdml),
      html("div", {}, result.kdml && copyButton("Copy KDML", result.kdml), copyButton("Copy JSON", json)),
    ),
    html(
      "p",
      { class: "note" },
      senses.length > 1 && place >= 0 && `Sense ${place + 1} of ${senses.length}. `,
      provenance(result, lexicon),
    ),
  );
}

export const notes = ({ warnings }) => warnings.map((warning) => html("p", { class: "note" }, `Note: ${warning}`));

export function alternativesCard({ result, trees }) {
  const entry = (alternative) => [
    html(
      "div",
      { class: "caption" },
      alternative.confidence === null ? html("span", {}) : gauge(alternative.confidence, "Confidence"),
      copyButton("Copy", alternative.kdml),
    ),
    trees.figure(alternative, 0.8),
  ];
  return (
    result.alternatives.length > 0 &&
    aside(counted(result.alternatives.length, "alternative"), result.alternatives.map(entry))
  );
}

export const aside = (title, entries) =>
  html(
    "aside",
    { class: "card others", "aria-label": title },
    html("h3", {}, title),
    html(
      "ol",
      {},
      entries.map((entry) => html("li", {}, entry)),
    ),
  );

export function abstention({ definition, confidence }, hint) {
  hint ??= definition ? "Try a fuller definition, in plainer words." : "Add a definition, and try again.";
  const title = confidence === null ? "Too little evidence for an answer" : "Too uncertain for an answer";
  return html("div", { class: "abstention" }, html("strong", {}, title), hint);
}

function provenance({ status, origin, scorer, backend, kb, central, reviewed }, lexicon) {
  const knowledge = listed(kb.filter((name) => status !== "known" || name !== lexicon));
  if (status === "abstained") return `Looked in ${knowledge}.`;
  if (origin === "checked") return "From your own lexicon.";
  if (origin === "derived") return `A tree fitted to the sememes annotated in ${knowledge}.`;
  if (origin === "annotated") return `As annotated in ${knowledge}. For another meaning, give its definition.`;
  return [
    scorer ? `Scored by ${scorer} from ${knowledge}` : "A tree that nobody has checked",
    backend && backend !== "none" && `fields from ${backend}`,
    central && `central word “${central.word}”`,
    reviewed && "reviewed by the LLM",
  ]
    .filter(Boolean)
    .join(" · ");
}
