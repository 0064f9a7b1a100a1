// Sememes on the page. Trees are drawn by the service, with the code that draws them for notebooks.

import { go, link } from "./address.js";
import { send } from "./api.js";
import { button, html, pressable, show } from "./dom.js";

const MOST_DRAWINGS = 100;
/** A tree is shrunk no further than this. If it still does not fit, it scrolls. */
const SMALLEST_SCALE = 0.8;
const ZOOM = { least: 0.3, most: 4, step: 1.25 };

/** Fetches the annotations' drawings and readings. One without a tree shows its set. */
export async function drawTrees(annotations, signal) {
  const kdml = [...new Set(annotations.map((annotation) => annotation.kdml).filter(Boolean))];
  const [drawings, readings] = [[], []];
  for (let start = 0; start < kdml.length; start += MOST_DRAWINGS) {
    const part = await send("drawings", { kdml: kdml.slice(start, start + MOST_DRAWINGS) }, signal);
    drawings.push(...part.svg);
    readings.push(...part.readings);
  }
  return {
    figure(annotation, scale = 1) {
      const drawing = drawings[kdml.indexOf(annotation.kdml)];
      return drawing ? figure(drawing, scale) : sememeChips(annotation.sememes ?? []);
    },
    reading: (annotation) => annotation.kdml && reading(readings[kdml.indexOf(annotation.kdml)]),
  };
}

/** The tree as a sentence, and what its roles and references mean. */
export function reading({ sentence, glossary }) {
  // Quoted names stand at the odd places.
  const words = sentence.split(/[“”]/).map((part, place) => (place % 2 ? html("b", {}, part) : part));
  const terms = Object.entries(glossary).map(([term, meaning]) => html("li", {}, html("i", {}, term), `: ${meaning}`));
  return html("div", { class: "reading" }, html("p", {}, words), terms.length > 0 && html("ul", {}, terms));
}

export const stage = (content) =>
  html(
    "div",
    { class: "stage" },
    content,
    button("How to read this", null, { class: "quiet how", "data-key": "tree" }),
  );

export function sememeChip(sememe, attributes = {}, state = {}) {
  const [english, chinese] = sememe.split("|");
  const other = chinese && html("span", { lang: "zh" }, chinese);
  const target = { view: "sememe", sememe, ...state };
  return link(target, { class: "chip sememe", ...attributes }, english, other && " ", other);
}

export const sememeChips = (sememes, state) =>
  html(
    "div",
    { class: "chips" },
    sememes.map((sememe) => sememeChip(sememe, {}, state)),
  );

/** A drawing that shrinks to fit while it stays legible. If it must scroll, it starts with its root in the middle. */
export function canvas(drawing, scale) {
  const holder = html("div", { class: "tree" });
  // The only markup that the page parses. The service has escaped every label in it.
  holder.innerHTML = drawing;
  const tree = holder.firstElementChild;
  const width = tree.width.baseVal.value;
  Object.assign(tree.style, { width: `${scale * width}px`, minWidth: `${Math.min(scale, SMALLEST_SCALE) * width}px` });
  new ResizeObserver(() => {
    holder.scrollLeft = (holder.scrollWidth - holder.clientWidth) / 2;
    holder.classList.toggle("cramped", holder.scrollWidth > holder.clientWidth);
  }).observe(holder);
  return holder;
}

function figure(drawing, scale) {
  const enlarger = button("⤢", () => enlarge(drawing), { class: "quiet enlarge", "aria-label": "Enlarge the tree" });
  return html("div", { class: "figure" }, linked(canvas(drawing, scale)), enlarger);
}

function linked(holder) {
  for (const node of holder.querySelectorAll("[data-sememe]")) {
    pressable(node, node.dataset.sememe, () => {
      holder.closest("dialog")?.close();
      go({ view: "sememe", sememe: node.dataset.sememe });
    });
  }
  return holder;
}

function enlarge(drawing) {
  const dialog = document.getElementById("enlarged");
  const holder = linked(canvas(drawing, 1));
  const tree = holder.firstElementChild;
  const [width, height] = [tree.width.baseVal.value, tree.height.baseVal.value];
  let scale = 1;
  function zoom(to) {
    scale = Math.min(ZOOM.most, Math.max(ZOOM.least, to));
    tree.style.width = tree.style.minWidth = `${scale * width}px`;
    holder.scrollLeft = (holder.scrollWidth - holder.clientWidth) / 2;
  }
  const fitting = () => 0.94 * Math.min(holder.clientWidth / width, holder.clientHeight / height, 2);
  const controls = html(
    "header",
    {},
    button("−", () => zoom(scale / ZOOM.step), { "aria-label": "Smaller" }),
    button("+", () => zoom(scale * ZOOM.step), { "aria-label": "Larger" }),
    button("Fit", () => zoom(fitting())),
    button("Close", () => dialog.close()),
  );
  show(dialog, html("div", {}, controls, holder));
  dialog.showModal();
  zoom(Math.max(1, fitting()));
}
