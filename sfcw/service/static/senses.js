// A word's senses as a compact list of glosses.

import { link } from "./address.js";
import { counted, html, roving } from "./dom.js";
import { PARTS_OF_SPEECH } from "./names.js";

const LEAST_CHANCE = 0.005;

/** A sense with no gloss is told by its sememes. */
export function meaning({ pos, definition, sememes, origin }) {
  const names = sememes.map((sememe) => sememe.split("|")[0]).join(" · ");
  const standing = origin === "checked" ? "yours" : origin === "predicted" && "predicted";
  const facts = [pos && html("i", {}, PARTS_OF_SPEECH[pos]), definition && names, standing && ` (${standing})`];
  const gloss = definition ?? (sememes.join(", ") || "No answer");
  return html("span", { class: "meaning" }, gloss, html("small", {}, facts));
}

/** Each row has three cells. The list starts with the row at `place` in sight. */
export function glossList(rows, place) {
  const list = html(
    "ol",
    { class: "glosses" },
    rows.map((row) => html("li", {}, row)),
  );
  list.style.setProperty("--rows", rows.length);
  const observer = new ResizeObserver(() => {
    const { offsetTop = 0, offsetHeight = 0 } = rows[place] ?? {};
    const isHidden = offsetTop + offsetHeight > list.scrollTop + list.clientHeight;
    if (isHidden) list.scrollTop = offsetTop - list.clientHeight / 2;
    observer.disconnect();
  });
  observer.observe(list);
  return list;
}

export function sensesCard({ state, senses, place }) {
  if (senses.every((_, other) => other === place)) return null;
  const rows = senses.map((sense, other) =>
    link(
      { ...state, has: null, sense: sense.sense },
      { "aria-current": other === place, "data-sense": sense.sense, "data-stay": "" },
      html("span", { class: "ordinal" }, `${other + 1}`),
      meaning(sense),
      sense.chance >= LEAST_CHANCE &&
        html("span", { class: "chance", title: "How likely it is to be meant" }, `${Math.round(100 * sense.chance)}%`),
    ),
  );
  roving(rows, rows[place]);
  const title = counted(senses.length, "sense");
  return html("aside", { class: "card inventory", "aria-label": title }, html("h3", {}, title), glossList(rows, place));
}
