// The rows of a list. Each keeps its result's own text, since parsing would round a long id.

const UNANSWERED = ["error", "abstained"];
const MOST_CANDIDATES = 200;

export const makeRow = (line, place) => ({ number: place + 1, line, result: JSON.parse(line), decision: null });

export const stateOf = (row) => row.decision?.state ?? "";

/** The row's result, as the user's decision has changed it. */
export const resultOf = (row) => (row.decision?.line ? JSON.parse(row.decision.line) : row.result);

/** The row so many steps from this one. The first follows the last. */
export const beside = (rows, row, step) => rows.at((rows.indexOf(row) + step) % rows.length);

/** The numbers of the next undecided rows, from `start` to the end and then from the beginning. */
export function undecidedFrom(rows, start) {
  const place = rows.indexOf(start);
  const undecided = [...rows.slice(place), ...rows.slice(0, place)].filter(({ decision }) => !decision);
  return undecided.slice(0, MOST_CANDIDATES).map(({ number }) => number);
}

export const byNumber = (one, other) => one.number - other.number;

const certainty = ({ result: { status, confidence } }) =>
  UNANSWERED.includes(status) ? UNANSWERED.indexOf(status) - UNANSWERED.length : (confidence ?? 0);

export const byCertainty = (one, other) => certainty(one) - certainty(other) || byNumber(one, other);

/** Whether the scorer said how sure it is of any row that it predicted. */
export function hasConfidence(rows) {
  const predicted = rows.filter(({ result }) => result.status === "predicted");
  return !predicted.length || predicted.some(({ result }) => result.confidence !== null);
}

/** The address that asks just what the row asked: what it said, and nothing that its answer filled in. */
export function queryOf(result, method) {
  const { id, babelnet, pos, lang, ...typed } = result.typed;
  const texts = Object.entries(typed).map(([key, value]) => [key, [value].flat().join(", ").trim()]);
  return { synset: babelnet, ...Object.fromEntries(texts), pos: pos && result.pos, lang: lang && result.lang, method };
}
