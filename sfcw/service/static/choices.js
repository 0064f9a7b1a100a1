// The trees that a list's row may be given, and how the row looks with each.

import { abstention, withSense } from "./answer.js";
import { html } from "./dom.js";
import { resultOf } from "./rows.js";
import { usualScope } from "./scope.js";
import { stage } from "./trees.js";

/** Each has a digit for its key. */
const MOST_CHOICES = 9;

/** The row's tree as it stands, then the trees that could take its place. */
export function choicesOf(row) {
  const { kdml, sememes, confidence, origin, alternatives, senses } = row.result;
  const decided = row.decision?.line ? [{ kdml: resultOf(row).kdml, sense: row.decision.sense }] : [];
  const [first, ...others] = senses.map((sense, place) => ({ ...sense, sense: place }));
  const predicted = alternatives.map((other) => ({ ...other, origin: "predicted", sense: 0 }));
  const all = [...decided, { ...first, kdml, sememes, confidence, origin, sense: 0 }, ...predicted, ...others];
  const isNew = (one, place) => all.findIndex(({ kdml, sense }) => kdml === one.kdml && sense === one.sense) === place;
  return all.filter((one, place) => one.kdml && isNew(one, place)).slice(0, MOST_CHOICES);
}

/** The result that is `shown` with the choice at `place`, and what an editor of it starts from. */
export function withChoice(row, choices, place) {
  const choice = choices[place];
  const listed = inSense(row.result, choice?.sense);
  const scope = usualScope(listed, choice?.sense > 0);
  if (row.decision?.line && place === 0) {
    const kept = resultOf(row);
    return { shown: kept, edited: listed, scope: row.decision.scope || scope, kept };
  }
  const shown = { ...listed, ...choice, definition: listed.definition };
  return { shown, edited: { ...listed, kdml: shown.kdml }, scope, kept: null };
}

/** The result with another of its senses first. The user's own definition stays. */
function inSense(result, place) {
  const other = withSense(result, place);
  return result.typed.definition ? { ...other, definition: result.definition, definition_source: "input" } : other;
}

export function drawing(result, trees) {
  if (result.kdml || result.sememes.length) return stage(trees.figure(result, 1.1));
  if (!result.error) return stage(abstention(result, "Write its tree, or skip it."));
  return stage(html("div", { class: "abstention" }, html("strong", {}, "This row failed"), result.error));
}

/** The warning that saving will replace the sense that the row keeps, since a row has only one decision. */
export function replacing(row) {
  if (!row.decision?.kept) return null;
  const reach = row.decision.scope === "synset" ? ", for every word of its synset" : "";
  const text = `Saving replaces this row’s decision, ${resultOf(row).kdml}${reach}. To keep both, use Predict.`;
  return html("p", { class: "problem" }, text);
}
