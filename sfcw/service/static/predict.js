// The view in which a word is predicted.

import { currentVisit, keepLanguage, link, wasAskedHere } from "./address.js";
import { alternativesCard, answerCard, sensesCard, withSense } from "./answer.js";
import { post } from "./api.js";
import { Outlet, announce, failure, html, notice, show } from "./dom.js";
import { evidenceCard, fieldsCard } from "./field.js";
import { ROW_KEYS, queryForm } from "./form.js";
import { savingControls } from "./saving.js";
import { methodsOf } from "./methods.js";
import { drawTrees } from "./trees.js";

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
  const fillForm = queryForm(form, methods, about.languages);
  const hasChinese = about.knowledge.some(({ lang, senses }) => lang === "zh" && senses);
  const examples = EXAMPLES.filter(({ word }) => hasChinese || !/\p{Script=Han}/u.test(word));
  const links = examples.map((example) => link(example, { class: "chip" }, example.word));
  show(section.querySelector(".examples"), "Try", links);

  async function answers(state, signal) {
    if (!state.word && !state.synset) return null;
    const names = [form.elements.method.value, form.elements.versus.value];
    const chosen = names.flatMap((name) => methods.filter((candidate) => candidate.name === name));
    const mayCost = chosen.some(({ costs }) => costs) || /bn:/i.test(`${state.word} ${state.synset}`.normalize("NFKC"));
    if (mayCost && !wasAskedHere()) return notice("This may call a provider, so it waits for you to press Predict.");
    if (chosen.length === 1) return alone(await ask(state, chosen[0], signal), about);
    return sideBySide(await Promise.allSettled(chosen.map((one) => ask(state, one, signal))));
  }

  return async (state) => {
    const [visit, { method, versus }] = [currentVisit(), state];
    fillForm(state);
    for (const [place, example] of examples.entries())
      links[place].href = link({ ...example, method, versus }, {}).href;
    await outlet.load((signal) => answers(state, signal), visit);
    if (visit === currentVisit()) keepLanguage(outlet.element.querySelector("h2[lang]")?.lang);
  };
}

async function ask(state, method, signal) {
  const row = Object.fromEntries(ROW_KEYS.map((key) => [key, state[key]]));
  const json = await (await post("predict", row, { query: { ...method.query, explain: true }, signal })).text();
  const whole = JSON.parse(json);
  if (whole.error) throw new Error(whole.error);
  const trees = await drawTrees([whole, ...whole.alternatives, ...whole.senses], signal);
  const isAsked = ({ sense, sememes }) => (state.sense ? sense === state.sense : sememes.includes(state.has));
  const place = Math.max(0, whole.senses.findIndex(isAsked));
  const result = withSense(whole, place);
  keepLanguage(result.lang);
  announce(`${result.word}: ${result.status}. ${result.sememes.join(", ")}`);
  return { state, method, json: place ? JSON.stringify(result) : json, result, place, trees };
}

function alone(answer, { lexicon }) {
  const card = answerCard(answer, { lexicon });
  if (lexicon) card.append(savingControls(answer, card, lexicon));
  const beside = [sensesCard(answer), alternativesCard(answer)].filter(Boolean);
  const aside = beside.length > 0 && html("div", { class: "beside" }, beside);
  const top = html("div", { class: aside ? "with-aside" : "" }, card, aside);
  return [top, fieldsCard(answer.result), evidenceCard(answer.result)];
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
  const head = (answer, side) => answerCard(answer, { isCompared: true, rival: answers[1 - side]?.result });
  return [
    pair((answer, side) => (answer ? head(answer, side) : failure(outcomes[side].reason))),
    shareFields ? fieldsCard(answers[0].result) : pair((answer) => answer && fieldsCard(answer.result)),
    pair((answer) => answer && alternativesCard(answer)),
    pair((answer) => answer && evidenceCard(answer.result)),
  ];
}
