// The view of the reverse dictionary.

import { bindForm, currentVisit, keepLanguage, link, wasAskedHere } from "./address.js";
import { post } from "./api.js";
import { Outlet, announce, counted, html, notice, options, show } from "./dom.js";
import { drawTrees } from "./trees.js";

const EXAMPLES = [
  { about: "a person who teaches" },
  { about: "afraid of small spaces" },
  { about: "给人看病的人" },
  { pattern: "{human:{teach:agent={~}}}" },
];
const SHOWN = 24;
const SCALE = 0.8;

export function findView(section, { backends, providers, knowledge }) {
  const form = section.querySelector("form");
  const fillForm = bindForm(form, { view: "find" });
  const outlet = new Outlet(section.querySelector(".outlet"));
  const choice = form.elements.backend;
  show(choice, options(Object.fromEntries(backends.map((name) => [name, name]))));
  choice.closest("label").hidden = !providers.length;
  const hasChinese = knowledge.some(({ lang, senses }) => lang === "zh" && senses);
  const examples = EXAMPLES.filter(({ about = "" }) => hasChinese || !/\p{Script=Han}/u.test(about));
  const chip = (example) => link({ view: "find", ...example }, { class: "chip" }, Object.values(example));
  show(section.querySelector(".examples"), "Try", examples.map(chip));

  async function answers({ about: text, pattern: tree, lang }, signal) {
    if (!text && !tree) return null;
    if (!tree && providers.includes(choice.value) && !wasAskedHere()) {
      return notice("This may call a provider, so it waits for you to press Find.");
    }
    const sought = { text, tree, lang: lang || null, top: SHOWN };
    const { words, warnings } = await (await post("find", sought, { query: { backend: choice.value }, signal })).json();
    const trees = await drawTrees(words, signal);
    announce(`Found ${counted(words.length, "word")}`);
    if (!words.length) return notice("No word was found. Try other words, or a smaller pattern.");
    keepLanguage(languageOf(words[0]));
    const cards = words.map((found) => wordCard(found, trees));
    return [warnings.map((warning) => notice(warning)), html("ol", { class: "found" }, cards)];
  }

  return (state) => {
    fillForm(state);
    section.classList.toggle("answered", Boolean(state.about || state.pattern));
    return outlet.load((signal) => answers(state, signal), currentVisit());
  };
}

const languageOf = ({ word, sense }) => sense?.split(":")[0] ?? (/\p{Script=Han}/u.test(word) ? "zh" : "en");

function wordCard(found, trees) {
  const { word, sense, definition, pos, origin } = found;
  const lang = languageOf(found);
  const heading = html("h3", { lang }, link(sense ? { word, lang, sense } : { word, lang, definition }, {}, word));
  const facts = [pos, origin !== "annotated" && origin].filter(Boolean).join(" · ");
  const header = html("header", {}, heading, html("small", {}, facts));
  return html("li", { class: "card" }, header, html("p", {}, definition), trees.figure(found, SCALE));
}
