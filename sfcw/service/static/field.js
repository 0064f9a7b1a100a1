// Explains an answer: its semantic fields as pictures, and the evidence.

import { gloss } from "./answer.js";
import { Outlet, counted, decimal, gauge, html, markPressed, pressable, show, svg } from "./dom.js";
import { keyButton } from "./key.js";
import { PILL_HEIGHT, arrange } from "./orbits.js";
import { drawTrees } from "./trees.js";

const KINDS = {
  synonym: ["Synonyms", "Words that mean nearly the same"],
  related: ["Related", "Words that the thesaurus groups with it"],
  character: ["Parts", "The words or characters that it is made of"],
  taxonomic: ["Broader", "Words for what it is a kind of"],
  translation: ["Translations", "Its equivalents in HowNet's other language"],
  definition: ["Definition", "Key words of its definition"],
};
const SOURCES = { local: "", input: ", as given" };
const LONGEST_LABEL = 24;

export function fieldsCard({ explanation, central }) {
  const fields = explanation?.fields ?? [];
  if (!fields.length) return null;
  const body = html("div", {});
  const tabs = fields.map((field) =>
    html(
      "button",
      { onclick: () => open(field) },
      KINDS[field.kind]?.[0] ?? field.kind,
      html("small", {}, `${field.words.length}`),
    ),
  );
  function open(field) {
    markPressed(tabs, tabs[fields.indexOf(field)]);
    show(body, fieldPanel(field));
  }
  // The field that decided is opened first, unless it is too small to make a picture.
  const richest = fields.toSorted((one, other) => compared(other).length - compared(one).length)[0];
  const deciding = fields.find(({ kind }) => kind === central?.field);
  open(deciding && compared(deciding).length > 2 ? deciding : richest);
  const header = html(
    "header",
    {},
    html("h3", {}, "Semantic fields", keyButton("fields")),
    html("div", { class: "tabs" }, tabs),
  );
  return html("section", { class: "card fields" }, header, body);
}

export function evidenceCard({ explanation }) {
  if (!explanation?.evidence.length) return null;
  const row = ({ source, words, support }) =>
    html(
      "li",
      {},
      html("strong", {}, source),
      gauge(support, `Support from ${source}`),
      html("span", {}, words.join(", ")),
    );
  const heading = html("h3", {}, "Evidence, and how far it agrees");
  return html("section", { class: "card evidence" }, heading, html("ul", {}, explanation.evidence.map(row)));
}

const compared = (field) => field.words.filter(({ senses }) => senses.length);

function fieldPanel(field) {
  const undrawn = (label, isAnnotated) => {
    const words = field.words.filter((word) => !word.senses.length && word.annotated === isAnnotated);
    return words.length > 0 && ` ${label}: ${words.map(({ word }) => word).join(", ")}.`;
  };
  const caption = `${KINDS[field.kind]?.[1] ?? "Words"}${SOURCES[field.backend] ?? `, from ${field.backend}`}.`;
  const notes = html(
    "p",
    { class: "note" },
    caption,
    undrawn("Annotated, but too far down the field to be compared", true),
    undrawn("Not annotated", false),
  );
  if (!field.central) return notes;
  const senses = new Outlet(html("div", { class: "senses" }));
  const showSenses = (word) => senses.load((signal) => sensesOf(word, field, signal));
  const legend = html(
    "p",
    { class: "legend" },
    html("span", { class: "central" }, "central"),
    html("span", { class: "kept" }, "kept"),
    html("span", { class: "dropped" }, "filtered out"),
    "Rings show similarity to the rest of the field",
  );
  return html("div", { class: "field" }, html("div", {}, picture(field, showSenses), legend, notes), senses.element);
}

function picture(field, showSenses) {
  const holder = html("div", { class: "picture" });
  const rank = (word) => (word.word === field.central ? 2 : word.similarity);
  const words = compared(field).sort((one, other) => rank(other) - rank(one));
  let [chosen, drawnFor] = [words[0], 0];

  function draw() {
    if (!holder.clientWidth || holder.clientWidth === drawnFor) return;
    drawnFor = holder.clientWidth;
    const sized = words.map((word) => ({ word, similarity: word.similarity, width: textWidth(labelOf(word)) + 26 }));
    const { places, ring } = arrange(sized, drawnFor);
    const pills = places.map((place) =>
      pressable(pill(place, field), place.word.word, () => {
        chosen = place.word;
        markPressed(pills, pills[words.indexOf(chosen)]);
        showSenses(chosen);
      }),
    );
    markPressed(pills, pills[words.indexOf(chosen)]);
    const x = Math.max(ring(0).x, ...places.map((place) => Math.abs(place.x) + place.width / 2)) + 4;
    const y = ring(0).y + PILL_HEIGHT / 2 + 4;
    const spokes = places.filter(({ word }) => !word.dropped).map((to) => svg("line", { x2: to.x, y2: to.y }));
    const frame = { viewBox: `${-x} ${-y} ${2 * x} ${2 * y}`, width: 2 * x, role: "group", "aria-label": "The field" };
    show(holder, svg("svg", frame, rings(ring), spokes, pills));
  }

  new ResizeObserver(() => requestAnimationFrame(draw)).observe(holder);
  showSenses(chosen);
  return holder;
}

const rings = (ring) => [
  [0, 0.25, 0.5, 0.75, 1].map((similarity) => svg("ellipse", { rx: ring(similarity).x, ry: ring(similarity).y })),
  [0, 0.5, 1].map((similarity) => svg("text", { class: "scale", y: ring(similarity).y }, `${similarity}`)),
];

function pill({ word, x, y, width }, field) {
  return svg(
    "g",
    { class: `pill ${standing(word, field)}`, transform: `translate(${x} ${y})` },
    svg("title", {}, `${word.word}: ${decimal(word.similarity)}`),
    svg("rect", { x: -width / 2, y: -PILL_HEIGHT / 2, width, height: PILL_HEIGHT, rx: PILL_HEIGHT / 2 }),
    svg("text", {}, labelOf(word)),
  );
}

async function sensesOf(word, field, signal) {
  const trees = await drawTrees(word.senses, signal);
  const role = { central: "the central word", dropped: "filtered out as an outlier", kept: "kept" }[
    standing(word, field)
  ];
  const entry = (sense) =>
    html(
      "li",
      {},
      html("div", { class: "caption" }, gloss(sense), gauge(sense.similarity, "Similarity")),
      trees.figure(sense, 0.8),
    );
  return [
    html("h4", {}, word.word),
    html("p", { class: "note" }, `${counted(word.senses.length, "sense")} · ${role}`),
    html("ol", {}, word.senses.map(entry)),
  ];
}

const standing = (word, field) => (word.word === field.central ? "central" : word.dropped ? "dropped" : "kept");

const labelOf = ({ word }) =>
  [...word].length > LONGEST_LABEL ? `${[...word].slice(0, LONGEST_LABEL - 1).join("")}…` : word;

const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text) {
  ruler.font = `600 14px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}
