// The view of a sememe's place in the taxonomy.

import { bindForm, currentVisit, keepLanguage, link } from "./address.js";
import { get } from "./api.js";
import { Outlet, announce, button, counted, failure, html, listed, show } from "./dom.js";
import { sememeChip, sememeChips } from "./trees.js";

const EXAMPLES = ["human|人", "tool|用具", "animal|兽", "buy|买", "joyful|喜悦", "Color|颜色"];
const [FIRST_WORDS, MORE_WORDS] = [80, 400];

export function sememeView(section) {
  const form = section.querySelector("form");
  const fillForm = bindForm(form, { view: "sememe" });
  const outlet = new Outlet(section.querySelector(".outlet"));
  show(
    section.querySelector(".examples"),
    "Try",
    EXAMPLES.map((sememe) => sememeChip(sememe)),
  );
  form.elements.lang.addEventListener("change", () => {
    keepLanguage(form.elements.lang.value);
    if (form.elements.sememe.value) form.requestSubmit();
  });

  async function entries({ sememe: name, lang }, signal) {
    if (!name) return null;
    const { sememes } = await get("sememes", { name, lang, top: FIRST_WORDS }, signal);
    announce(`Found ${counted(sememes.length, "sememe")}`);
    // The service chooses the language by the name's script, and links must then keep to it.
    lang ||= sememes.some(({ words }) => /\p{Script=Han}/u.test(words.join())) ? "zh" : "en";
    return sememes.map((entry) => html("div", { class: "entry" }, placeCard(entry, lang), wordsCard(entry, lang)));
  }

  return (state) => {
    fillForm(state);
    keepLanguage(state.lang);
    return outlet.load((signal) => entries(state, signal), currentVisit());
  };
}

function placeCard({ sememe, lineage, children, antonyms, converses }, lang) {
  const below = children.length > 0 && nested(sememeChips(children, { lang }));
  const own = [sememeChip(sememe, { "aria-current": "true" }, { lang }), below];
  const ladder = lineage.reduce((rungs, ancestor) => [sememeChip(ancestor, {}, { lang }), nested(rungs)], own);
  const opposites = Object.entries({ Antonyms: antonyms, Converses: converses }).flatMap(([title, names]) =>
    names.length ? [html("h3", {}, title), sememeChips(names, { lang })] : [],
  );
  return html("section", { class: "card ladder" }, html("h3", {}, "Place in the taxonomy"), ladder, opposites);
}

const nested = (content) => html("div", { class: "rung" }, content);

function wordsCard({ sememe, words, word_count: count, kb }, lang) {
  const [list, trouble] = [html("div", { class: "chips", lang }), html("div", {})];
  const more = button("", extend, { class: "quiet more" });

  function add(some) {
    const links = some.map((word) => link({ word, lang, has: sememe }, { class: "chip" }, word));
    list.append(...links);
    more.hidden = list.childElementCount >= count;
    show(more, `Show more (${(count - list.childElementCount).toLocaleString("en")} left)`);
    return links;
  }
  async function extend() {
    more.disabled = true;
    show(trouble);
    try {
      const { sememes } = await get("sememes", { name: sememe, lang, skip: list.childElementCount, top: MORE_WORDS });
      add(sememes.find((entry) => entry.sememe === sememe).words)[0]?.focus();
    } catch (error) {
      show(trouble, failure(error));
    }
    more.disabled = false;
  }

  add(words);
  return html(
    "section",
    { class: "card users" },
    html("h2", {}, sememe.replace("|", " ")),
    html("p", { class: "gloss" }, `Used by ${counted(count, "word")} in ${listed(kb)}.`),
    list,
    trouble,
    more,
  );
}
