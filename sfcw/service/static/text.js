// The view in which a pasted text comes back with each of its words open to a click.

import { keepLanguage, link } from "./address.js";
import { abstention, confidence, heading } from "./answer.js";
import { send } from "./api.js";
import { Outlet, announce, button, counted, html, markPressed, notice, pressable, show } from "./dom.js";
import { drawTrees, stage } from "./trees.js";

const KEPT = "sfcw-text";
const DOUBTFUL = 0.5;
const EXAMPLES = {
  English: "The bank raised its interest rate, so she sold her shares and bought ice cream by the river.",
  中文: "他在银行工作，下班以后常常去超市买苹果和牛奶。",
};

export function textView(section, about) {
  const form = section.querySelector("form");
  const field = form.elements.text;
  const outlet = new Outlet(section.querySelector(".outlet"));
  let isFirstVisit = true;

  function tag() {
    const text = field.value;
    // A text is too long, and too private, for the address.
    sessionStorage.setItem(KEPT, text);
    section.classList.add("answered");
    return outlet.load(async (signal) => tagged(text, (await send("tag", { text }, signal)).words));
  }
  function tryExample(text) {
    field.value = text;
    tag();
  }

  const examples = Object.entries(EXAMPLES).map(([name, text]) =>
    button(name, () => tryExample(text), { class: "chip" }),
  );
  show(section.querySelector(".examples"), "Try", examples);
  show(section.querySelector(".limits"), `Up to ${counted(about.limits.text_characters, "character")}`);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    tag();
  });
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });

  return () => {
    if (isFirstVisit) field.value = sessionStorage.getItem(KEPT) ?? "";
    isFirstVisit = false;
  };
}

function tagged(text, words) {
  announce(`${counted(words.length, "word")} tagged`);
  if (!words.length) return notice("The text has no nouns, verbs, adjectives or adverbs.");
  // Offsets count code points, where a string's own indexes count UTF-16 units.
  const characters = [...text];
  const slice = (start, end) => characters.slice(start, end).join("");
  const detail = new Outlet(html("article", { class: "card answer" }));

  function open(word) {
    markPressed(marks, marks[words.indexOf(word)]);
    keepLanguage(word.lang);
    detail.load((signal) => senseOf(word, slice(word.sentence_start, word.sentence_end).trim(), signal));
  }
  const marks = words.map((word) => {
    const kind = !word.sememes.length ? "unanswered" : (word.confidence ?? 1) < DOUBTFUL ? "doubtful" : "";
    const spelling = slice(word.start, word.end);
    return pressable(html("span", { class: `token ${kind}` }, spelling), spelling, () => open(word));
  });
  const prose = words.map((word, place) => [slice(words[place - 1]?.end ?? 0, word.start), marks[place]]);
  const legend = html(
    "p",
    { class: "note" },
    "Press a word to see its sense in this sentence. ",
    html("span", { class: "token doubtful" }, "Amber"),
    ` words have a confidence below ${DOUBTFUL}.`,
  );
  open(words[0]);
  const page = html("p", { class: "prose", lang: words[0].lang }, prose, slice(words.at(-1).end));
  return html("div", { class: "tagged" }, html("section", { class: "card" }, page, legend), detail.element);
}

async function senseOf(word, context, signal) {
  const trees = await drawTrees([word], signal);
  const drawing = word.sememes.length
    ? trees.figure(word)
    : abstention(word, word.error ?? "Open it, and add a definition.");
  const query = { word: word.lemma, pos: word.pos, lang: word.lang, context, sense: word.sense };
  return [
    html("header", {}, heading(word, word.lemma), confidence(word)),
    stage(drawing),
    trees.reading(word),
    html("div", { class: "actions" }, link(query, { class: "quiet" }, "Open, with its other senses")),
  ];
}
