// A text exactly as it was pasted, with a mark on each piece of each word.

import { html, pressable, roving } from "./dom.js";

/** Gives the element, and each word's marks. `take ... off` has two, and other words may stand between them. */
export function prose(slice, { words, untagged }, open) {
  const marks = new Map(words.map((word) => [word, []]));
  const spans = [...words.flatMap((word) => word.pieces.map(([start, end]) => ({ start, end, word }))), ...untagged];
  const parts = [];
  let reached = 0;
  for (const { start, end, word, lang, reason } of spans.sort((one, other) => one.start - other.start)) {
    // Two words may share their letters, as the two of a contraction do.
    const letters = slice(Math.max(start, reached), end);
    if (!letters) continue;
    const mark = word
      ? pressable(html("span", { class: "token", lang: word.lang }, letters), letters, () => open(word))
      : html("span", { class: "untagged", lang, title: reason }, letters);
    marks.get(word)?.push(mark);
    parts.push(slice(reached, start), mark);
    reached = end;
  }
  const element = html("p", { class: "prose", lang: words[0].lang }, parts, slice(reached));
  roving([...element.querySelectorAll(".token")]);
  return { element, marks };
}
