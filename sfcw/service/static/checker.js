// Works through a list, one row at a time. Each decision, and the place in the list, is saved at once.

import { keepLanguage, link } from "./address.js";
import { abstention, aside, confidence, gloss, heading, notes, withSense } from "./answer.js";
import { send } from "./api.js";
import { announce, button, counted, failure, gauge, html, isShortcut, show } from "./dom.js";
import { treeEditor } from "./editor.js";
import { leaveList, visitList } from "./lists.js";
import { queryOf, resultOf, stateOf } from "./rows.js";
import { usualScope } from "./scope.js";
import { drawTrees, stage } from "./trees.js";
import { mayDrop } from "./unsaved.js";

const MOST_CHOICES = 9;
const MOST_CANDIDATES = 200;
const POLL_MS = 3000;
const ARROWS = { ArrowRight: "J", ArrowLeft: "K" };

/** `list.rows` are in the order of work. `changed(row)` hears of each row that is opened or decided. */
export function rowChecker(list, changed) {
  const element = html("section", { class: "checker", tabindex: -1, "aria-label": "The row being checked" });
  const trouble = html("div", {});
  const caution = html("div", { "aria-live": "polite" });
  const counter = html("div", { class: "progress" });
  // These describe what is on the screen, and change only with it. `seen` is the state of the row's decision there.
  let [row, choice, seen] = [null, null, ""];
  // This tab's decisions, the latest last, so that Undo can go back through them.
  let [ownDecisions, isBusy] = [[], false];

  /** Runs one action at a time, so that a key press never decides a row that the user has not yet seen. */
  async function act(work) {
    if (isBusy) return;
    element.ariaBusy = isBusy = true;
    show(trouble);
    try {
      await work();
    } finally {
      element.ariaBusy = isBusy = false;
    }
  }
  const attempt = (work) => () => act(work).catch((error) => show(trouble, failure(error)));
  const command = (label, key, work, attributes) => button(label, attempt(work), { key, ...attributes });

  /** Notes the tab's place, and takes in what other tabs have decided. */
  async function visit(number, orElse) {
    const { opened, changed: rows } = await visitList(list, number, orElse);
    for (const each of rows) changed(each);
    if (rows.length && row) showProgress();
    return opened;
  }
  async function open(wanted, orElse) {
    if (!mayDrop(element)) return;
    await render(await visit(wanted.number, orElse));
    element.focus({ preventScroll: true });
    element.scrollIntoView({ block: "nearest" });
  }
  const beside = (step) => list.rows.at((list.rows.indexOf(row) + step) % list.rows.length);
  function undecidedFrom(start) {
    const place = list.rows.indexOf(start);
    const rows = [...list.rows.slice(place), ...list.rows.slice(0, place)].filter(({ decision }) => !decision);
    return rows.slice(0, MOST_CANDIDATES).map(({ number }) => number);
  }

  /** Sends a ruling. If another tab decided the row first, its decision is shown, unless a tree is being typed. */
  async function rule(target, ruling) {
    try {
      target.decision = await send(`lists/${list.id}/rows/${target.number}`, ruling);
    } catch (error) {
      if (error.status !== 409) throw error;
      forget(target);
      await visit(target.number);
      if (element.querySelector(".editor")) {
        seen = stateOf(target);
        show(caution, replacing(target));
      } else await render(target);
      throw error;
    }
    forget(target);
    if (target === row) seen = stateOf(row);
    announce(`${target.result.word}: ${target.decision?.outcome ?? "undone"}`);
    changed(target);
  }
  const forget = (target) => (ownDecisions = ownDecisions.filter((own) => own.row !== target));
  async function decide(action, edit) {
    await rule(row, { action, seen, sense: choice?.sense, ...edit });
    ownDecisions.push({ row, seen });
    element.querySelector(".editor")?.removeAttribute("data-unsaved");
    await open(row, undecidedFrom(row));
  }
  async function undo(last) {
    await rule(last.row, { action: "undo", seen: last.seen });
    await open(last.row);
  }
  const choose = (place) => render(row, place).then(() => element.focus({ preventScroll: true }));

  async function render(next, place = 0, isEditing = false) {
    const { decision } = next;
    const [choices, current] = [choicesOf(next), resultOf(next)];
    const trees = await drawTrees(choices);
    [row, choice, seen] = [next, choices[place], decision?.state ?? ""];
    const isKept = Boolean(decision?.line) && place === 0;
    const listed = inSense(row.result, choice?.sense);
    const shown = isKept ? current : { ...listed, ...choice, definition: listed.definition };
    const editor = () =>
      treeEditor(isKept ? listed : { ...listed, kdml: shown.kdml }, {
        scope: (isKept && decision.scope) || usualScope(listed, choice?.sense > 0),
        kept: isKept ? shown : null,
        caution,
        save: (edit) => act(() => decide("accept", edit)),
        cancel: attempt(() => choose(place)),
      });
    const card = html(
      "article",
      { class: "card answer" },
      html("header", {}, heading(shown, shown.word ?? `Row ${row.number}`), confidence(shown)),
      trouble,
      isEditing ? editor() : [drawing(shown, trees), trees.reading(shown), notes(shown), actions(shown, place)],
    );
    const options = choices.map((sense, other) => option(trees, sense, other));
    const others = !isEditing && choices.length > 1 && aside("Choices", options);
    keepLanguage(shown.lang);
    show(caution, replacing(next));
    showProgress();
    show(element, counter, html("div", { class: others ? "with-aside" : "" }, card, others));
    const entries = element.querySelector(".others ol");
    entries?.scrollTo(0, entries.children[place].offsetTop - entries.children[0].offsetTop);
    changed(row, { isOpen: true });
  }

  const option = (trees, sense, place) => [
    html(
      "div",
      { class: "caption" },
      command("Show", `${place + 1}`, () => choose(place), { class: "quiet choice", "aria-pressed": sense === choice }),
      sense.confidence != null && sense.confidence < 1 && gauge(sense.confidence, "Confidence"),
    ),
    sense.definition && gloss(sense),
    trees.figure(sense, 0.8),
  ];

  function actions(shown, place) {
    const accept = () => decide("accept", { kdml: shown.kdml });
    const last = seen ? { row, seen } : ownDecisions.at(-1);
    const undoing = last && (seen ? "Undo" : `Undo “${last.row.result.word ?? last.row.number}”`);
    return html(
      "div",
      { class: "actions" },
      shown.kdml && command("Accept", "A", accept, { class: "primary" }),
      shown.word && command(shown.kdml ? "Edit" : "Write its tree", "E", () => render(row, place, true)),
      !seen && command("Skip", "S", () => decide("skip")),
      undoing && command(undoing, "U", () => undo(last)),
      shown.word && link(queryOf(row.result, list.method), { class: "quiet evidence-link" }, "See the evidence"),
    );
  }

  function showProgress() {
    const [decided, count] = [list.rows.filter(({ decision }) => decision).length, list.rows.length];
    const state = decided === count ? "Every row is decided" : `${decided} of ${counted(count, "row")} decided`;
    const outcome = `${row.decision?.outcome ?? "reopened"}${stateOf(row) === seen ? "" : " elsewhere"}`;
    show(
      counter,
      html("strong", {}, state),
      html("progress", { value: decided, max: count, "aria-label": "Rows decided" }),
      html("span", { class: "note" }, `Row ${row.number}${row.decision || seen ? `, ${outcome}` : ""}`),
      command("Previous", "K", () => open(beside(-1))),
      command("Next", "J", () => open(beside(1))),
    );
  }

  function onkeydown(event) {
    if (!element.checkVisibility() || !isShortcut(event) || element.querySelector(".editor")) return;
    const key = (event.target === element && ARROWS[event.key]) || event.key.toUpperCase();
    const target = element.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
    // A key that is held down may page through the list, but must not decide it.
    if (!target || (event.repeat && !"JK".includes(key))) return;
    event.preventDefault();
    target.click();
  }

  const leave = () => leaveList(list);
  const poll = setInterval(() => row && !isBusy && visit(row.number).catch(() => {}), POLL_MS);
  function close() {
    clearInterval(poll);
    removeEventListener("pagehide", leave);
  }
  async function begin() {
    const last = list.rows.find(({ number }) => number === list.place) ?? list.rows[0];
    await render(await visit(last.number, last.decision ? [] : undecidedFrom(last)));
  }

  addEventListener("pagehide", leave);
  show(element, trouble);
  return { element, onkeydown, close, ready: attempt(begin)(), open: (next) => attempt(() => open(next))() };
}

/** The warning that saving will replace the sense that the row keeps, since a row has only one decision. */
function replacing(row) {
  if (!row.decision?.kept) return null;
  const reach = row.decision.scope === "synset" ? ", for every word of its synset" : "";
  const text = `Saving replaces this row’s decision, ${resultOf(row).kdml}${reach}. To keep both, use Predict.`;
  return html("p", { class: "problem" }, text);
}

/** The result with another of its senses first. The user's own definition stays. */
function inSense(result, place) {
  const other = withSense(result, place);
  return result.typed.definition ? { ...other, definition: result.definition, definition_source: "input" } : other;
}

/** The row's tree as it stands, then the trees that could take its place. */
function choicesOf(row) {
  const { kdml, sememes, confidence, origin, alternatives, senses } = row.result;
  const decided = row.decision?.line ? [{ kdml: resultOf(row).kdml, sense: row.decision.sense }] : [];
  const [first, ...others] = senses.map((sense, place) => ({ ...sense, sense: place }));
  const predicted = alternatives.map((other) => ({ ...other, origin: "predicted", sense: 0 }));
  const all = [...decided, { ...first, kdml, sememes, confidence, origin, sense: 0 }, ...predicted, ...others];
  const isNew = (one, place) => all.findIndex(({ kdml, sense }) => kdml === one.kdml && sense === one.sense) === place;
  return all.filter((one, place) => one.kdml && isNew(one, place)).slice(0, MOST_CHOICES);
}

function drawing(result, trees) {
  const fault =
    result.error && html("div", { class: "abstention" }, html("strong", {}, "This row failed"), result.error);
  const content =
    result.kdml || result.sememes.length
      ? trees.figure(result, 1.1)
      : fault || abstention(result, "Write its tree, or skip it.");
  return stage(content);
}
