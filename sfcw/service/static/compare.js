// What one answer has that the answer beside it lacks: sememes, and the places and roles of those that they share.

import { html } from "./dom.js";
import { sememeChip } from "./trees.js";

/** Marks the differences in the result's drawing, and returns them in words. */
export function differences(drawing, result, rival) {
  const own = result.sememes.filter((sememe) => !rival.result.sememes.includes(sememe));
  const theirs = placings(rival.trees.figure(rival.result));
  const moved = placings(drawing).filter(
    (ours) => theirs.length && !own.includes(ours.label) && !theirs.some((other) => isAlike(ours, other, own)),
  );
  for (const box of drawing.querySelectorAll("[data-sememe]")) {
    box.classList.toggle("own", own.includes(box.dataset.sememe));
  }
  for (const { box } of moved) box.classList.add("moved");
  const chips = own.map((sememe) => sememeChip(sememe, { class: "chip sememe own" }));
  const same = result.kdml === rival.result.kdml ? "The other has the same tree." : "The other has all of this.";
  return html(
    "div",
    { class: "differences note" },
    own.length > 0 && html("div", { class: "chips" }, "Only here", chips),
    moved.map((placing) => html("p", {}, "Only here, ", inWords(placing))),
    !own.length && !moved.length && same,
  );
}

/** Each box's label and role, and the label above it. */
function placings(drawing) {
  const boxes = new Map([...drawing.querySelectorAll("[data-path]")].map((box) => [box.dataset.path, box]));
  const labelOf = (box) => box && (box.dataset.sememe ?? box.querySelector(".name").textContent);
  return [...boxes].map(([path, box]) => {
    const parent = boxes.get(path.split(".").slice(0, -1).join("."));
    return { box, label: labelOf(box), role: box.dataset.role, parent: labelOf(parent) };
  });
}

/** Whether two boxes stand alike. Their parents may differ if ours is already marked as a difference. */
const isAlike = (ours, theirs, own) =>
  ours.label === theirs.label &&
  ours.role === theirs.role &&
  (ours.parent === theirs.parent || own.includes(ours.parent));

function inWords({ label, role, parent }) {
  const name = (sememe) => html("b", {}, sememe.split("|")[0]);
  if (!parent) return [name(label), " is at the top."];
  const relation = role ? [" is the ", html("i", {}, role), " of "] : " stands, with no role, under ";
  return [name(label), relation, name(parent), "."];
}
