// The view in which a word is predicted.

import { currentVisit, keepLanguage, link, wasAskedHere } from "./address.js";
import { alternativesCard, answerCard } from "./answer.js";
import { post } from "./api.js";
import { Outlet, announce, failure, html, notice, show } from "./dom.js";
import { evidenceCard, fieldsCard } from "./field.js";
import { ROW_KEYS, hasHan, queryForm } from "./form.js";
import { savingControls } from "./saving.js";
import { methodsOf } from "./methods.js";
import { sensesCard } from "./senses.js";
import { drawTrees } from "./trees.js";

const NO_SUCH_SENSE = 422;
const EXAMPLES = [
  { word: "stronghold", definition: "a strongly fortified defensive structure", pos: "n" },
  { word: "sprinter", definition: "someone who runs a short distance at top speed", pos: "n" },
  { word: "water meter", definition: "meter for measuring the flow of water", pos: "n" },
  { word: "binge-watch", definition: "to watch many episodes of a television show", pos: "v" },
  { word: "bank", context: "She opened a savings account at the bank." },
  { word: "网约车", definition: "通过网络预约的出租汽车", pos: "n" },
  { word: "奶茶店", definition: "出售奶茶的商店", pos: "n" },
];

export function predictView(section, about) {
  const form = section.querySelector("form");
  const outlet = new Outlet(section.querySelector(".outlet"));
  const methods = methodsOf(about);
  const query = queryForm(form, methods, about.languages);
  const hasChinese = about.knowledge.some(({ lang, senses }) => lang === "zh" && senses);
  const examples = EXAMPLES.filter(({ word }) => hasChinese || !hasHan(word));
  const links = examples.map((example) => link(example, { class: "chip" }, example.word));
  show(section.querySelector(".examples"), "Try", links);

  async function answers(state, signal) {
    if (!state.word && !state.synset) return null;
    const names = [form.elements.method.value, form.elements.versus.value];
    const chosen = names.flatMap((name) => methods.filter((candidate) => candidate.name === name));
    const mayCost = chosen.some(({ costs }) => costs) || /bn:/i.test(`${state.word} ${state.synset}`.normalize("NFKC"));
    if (mayCost && !wasAskedHere()) return notice("This may call a provider, so it waits for you to press Predict.");
    const asked = chosen.map((method) => ask(state, method, signal));
    // A failure is shown below.
    asked[0]?.then(({ result }) => signal.aborted || query.heed(result)).catch(() => {});
    if (asked.length === 1) return alone(await asked[0], about);
    return sideBySide(await Promise.allSettled(asked));
  }

  return async (state) => {
    const [visit, { method, versus }] = [currentVisit(), state];
    const placeInSenses = document.activeElement.closest(".glosses")?.scrollTop;
    query.fill(state);
    for (const [place, example] of examples.entries())
      links[place].href = link({ ...example, method, versus }, {}).href;
    await outlet.load((signal) => answers(state, signal), visit);
    if (visit !== currentVisit()) return;
    keepLanguage(outlet.element.querySelector("h2[lang]")?.lang);
    const onShow = outlet.element.querySelector(".glosses [aria-current=true]");
    // A sememe's word opens on a sense that has it, and another method keeps to that sense.
    if (state.has) form.elements.sense.value = onShow?.dataset.sense ?? "";
    if (!onShow || placeInSenses === undefined) return;
    onShow.closest(".glosses").scrollTop = placeInSenses;
    onShow.focus({ preventScroll: true });
  };
}

async function predict(row, method, signal) {
  const json = await (await post("predict", row, { query: { ...method.query, explain: true }, signal })).text();
  const result = JSON.parse(json);
  if (result.error) throw new Error(result.error);
  return { json, result };
}

/** A sense that was opened is asked for by its id alone, since the rest of the form may speak of another. */
async function predictSense({ word, lang }, sense, method, signal) {
  try {
    const answer = await predict({ word, lang, sense }, method, signal);
    return answer.result.typed.sense ? answer : null;
  } catch (error) {
    if (error.status === NO_SUCH_SENSE) return null;
    throw error;
  }
}

async function ask(state, method, signal) {
  const likeliest = await predict(Object.fromEntries(ROW_KEYS.map((key) => [key, state[key]])), method, signal);
  const wanted = state.sense ?? likeliest.result.senses.find(({ sememes }) => sememes.includes(state.has))?.sense;
  const opened = wanted && (await predictSense(likeliest.result, wanted, method, signal));
  const { json, result } = opened || likeliest;
  const isOnShow = ({ sense }) => sense === result.sense;
  const { senses } = opened && !likeliest.result.senses.some(isOnShow) ? result : likeliest.result;
  const trees = await drawTrees([result, ...result.alternatives], signal);
  keepLanguage(result.lang);
  announce(`${result.word}: ${result.status}. ${result.sememes.join(", ")}`);
  const isLost = Boolean(wanted && !opened);
  const place = result.sememes.length ? senses.findIndex(isOnShow) : -1;
  return { state: isLost ? { ...state, sense: null } : state, isLost, method, json, result, senses, place, trees };
}

const lostSense = (answer) =>
  answer?.isLost &&
  notice(
    html("strong", {}, "The sense that this address names is not listed here. "),
    "It may have been removed, or be from another knowledge base. This is the likeliest one instead.",
  );

function alone(answer, { lexicon }) {
  const card = answerCard(answer, { lexicon });
  if (lexicon) card.append(savingControls(answer, card, lexicon));
  const beside = [sensesCard(answer), alternativesCard(answer)].filter(Boolean);
  const aside = beside.length > 0 && html("div", { class: "beside" }, beside);
  const top = html("div", { class: aside ? "with-aside" : "" }, card, aside);
  return [lostSense(answer), top, fieldsCard(answer.result), evidenceCard(answer.result)];
}

/** Two scorers on one backend have the same fields, which are then shown once. */
function sideBySide(outcomes) {
  const answers = outcomes.map(({ value }) => value);
  const [ours, theirs] = answers.map((answer) => JSON.stringify(answer?.result.explanation?.fields));
  const shareFields = ours && ours === theirs;
  const pair = (card) =>
    html(
      "div",
      { class: "pair" },
      answers.map((...each) => html("div", {}, card(...each))),
    );
  const head = (answer, side) => answerCard(answer, { isCompared: true, rival: answers[1 - side] });
  return [
    lostSense(answers[0]),
    pair((answer, side) => (answer ? head(answer, side) : failure(outcomes[side].reason))),
    answers[0] && sensesCard(answers[0]),
    shareFields ? fieldsCard(answers[0].result) : pair((answer) => answer && fieldsCard(answer.result)),
    pair((answer) => answer && alternativesCard(answer)),
    pair((answer) => answer && evidenceCard(answer.result)),
  ];
}
