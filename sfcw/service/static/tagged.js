// A tagged text: its words, the card of the one that is open, and the senses that it could have instead.

import { keepLanguage, link } from "./address.js";
import { abstention, confidence, heading } from "./answer.js";
import { download, send } from "./api.js";
import { Outlet, announce, button, counted, failure, html, notice, show } from "./dom.js";
import { downloadButtons } from "./downloads.js";
import { taggingMethod } from "./methods.js";
import { picksOf } from "./picks.js";
import { prose } from "./prose.js";
import { glossList, meaning } from "./senses.js";
import { drawTrees, stage } from "./trees.js";

const DOUBTFUL = 0.5;
const LONGEST_CONTEXT = 1000;

export function taggedText(text, result, about) {
  const { words, untagged } = result;
  announce(`${counted(words.length, "word")} tagged`);
  if (!words.length && !untagged.length) return notice("The text has no nouns, verbs, adjectives or adverbs.");
  if (!words.length) return remarks(result);
  const { slice, sentenceOf } = slicesOf(text);
  const picks = picksOf(words, sentenceOf);
  const { element, marks } = prose(slice, result, open);
  const card = new Outlet(html("article", { class: "card answer" }));
  const senses = new Outlet(html("section", { class: "card inventory", "aria-label": "Its senses" }));

  function paint(word) {
    const kind = picks.has(word) ? "picked" : certainty(word);
    for (const mark of marks.get(word)) mark.className = `token ${kind}`;
  }
  function toSenses() {
    senses.element.scrollIntoView({ block: "nearest" });
    senses.element.querySelector(":checked")?.focus();
  }
  function describe(word) {
    const actions = [button("Pick another sense", toSenses), predictLink(picks.meant(word), sentenceOf(word), about)];
    card.load((signal) => senseCard(picks.meant(word), actions, signal));
  }
  function open(word) {
    for (const mark of element.querySelectorAll("[aria-pressed]")) mark.removeAttribute("aria-pressed");
    for (const mark of marks.get(word)) mark.setAttribute("aria-pressed", true);
    keepLanguage(word.lang);
    describe(word);
    function pick(meant) {
      picks.pick(word, meant);
      paint(word);
      describe(word);
    }
    senses.load((signal) => senseChoice(word, sentenceOf(word), picks.meant(word), pick, signal));
  }

  words.forEach(paint);
  open(words[0]);
  const page = html("section", { class: "card page" }, element, legend(), downloads(() => words.map(picks.meant)));
  return [remarks(result), html("div", { class: "tagged" }, page, card.element, senses.element)];
}

/** Offsets count code points, where a string's own indexes count UTF-16 units. */
function slicesOf(text) {
  const [characters, sentences] = [[...text], []];
  const slice = (start, end) => characters.slice(start, end).join("");
  const sentenceOf = (word) => (sentences[word.sentence] ??= slice(word.sentence_start, word.sentence_end));
  return { slice, sentenceOf };
}

const certainty = (word) => (!word.sememes.length ? "unanswered" : (word.confidence ?? 1) < DOUBTFUL ? "doubtful" : "");

const legend = () =>
  html(
    "p",
    { class: "note" },
    "Press a word to see its sense. ",
    html("span", { class: "token doubtful" }, "Amber"),
    ` words have a confidence below ${DOUBTFUL}, and `,
    html("span", { class: "token picked" }, "framed"),
    " ones a sense that you picked.",
  );

function remarks({ words, untagged }) {
  const left = [...Map.groupBy(untagged, ({ reason }) => reason)].map(([reason, [first, ...others]]) =>
    notice(
      html("strong", {}, "Left untagged: "),
      html("q", { lang: first.lang }, first.text.replace(/^(.{60}).+/su, "$1…")),
      others.length > 0 && ` and ${others.length} more.`,
      ` ${reason}.`,
    ),
  );
  const unasked = words.filter(({ retry }) => retry).length;
  const failed = html("strong", {}, `The LLM gave no answer for ${counted(unasked, "word")}. `);
  return [left, unasked > 0 && notice(failed, "They have sfcw's own choice. Press Tag to ask again.")];
}

function downloads(currentWords) {
  const trouble = html("div", { class: "trouble" });
  function save(format) {
    const body = JSON.stringify({ words: currentWords() });
    show(trouble);
    download(`words.${format}`, "tag/export", { query: { format }, body, type: "application/json" }).catch((error) =>
      show(trouble, failure(error)),
    );
  }
  return [downloadButtons(save), trouble];
}

async function senseCard(word, actions, signal) {
  const trees = await drawTrees([word], signal);
  const drawing = word.sememes.length
    ? trees.figure(word)
    : abstention(word, word.error ?? "Open it, and add a definition.");
  return [
    html("header", {}, heading(word, word.lemma), confidence(word)),
    stage(drawing),
    trees.reading(word),
    html("div", { class: "actions" }, actions),
  ];
}

/** Opens the word in Predict. The label says if the answer may differ there. The sentence never goes to an LLM. */
function predictLink({ lemma, lang, pos, sense, definition }, sentence, about) {
  const method = taggingMethod(about);
  const context = method && sense && sentence.length <= LONGEST_CONTEXT && sentence.replace(/\s+/g, " ");
  const query = { word: lemma, lang, pos, sense, definition: !sense && definition, context, method: method?.name };
  const anew = method ? query.definition && "Predict it from this definition" : `Predict it with ${about.backends[0]}`;
  return link(query, { class: "quiet" }, anew || "Open in Predict");
}

const radio = (isChecked, onchange) =>
  html("input", { type: "radio", name: "meant", checked: isChecked ? "" : null, onchange });

/** The tagger's own choice comes first, and picking it takes back any other. */
async function senseChoice(word, sentence, meant, pick, signal) {
  const { words } = await send("tag/senses", { word, sentence }, signal);
  const choices = [word, ...words.filter(({ sense }) => sense !== word.sense)];
  if (!choices.some(({ sense }) => sense === meant.sense)) choices.push(meant);
  if (choices.length < 2) return html("p", { class: "note" }, `No other sense of “${word.lemma}” is listed.`);
  const place = choices.findIndex(({ sense }) => sense === meant.sense);
  const rows = choices.map((choice, other) =>
    html(
      "label",
      {},
      radio(other === place, () => pick(choice)),
      meaning(choice),
      choice.lemma.toLowerCase() !== word.lemma.toLowerCase() && html("b", { class: "chance" }, choice.lemma),
    ),
  );
  return [html("h3", {}, `Pick one of ${counted(choices.length, "sense")}`), glossList(rows, place)];
}
