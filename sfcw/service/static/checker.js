// Works through a list, one row at a time. Each decision, and the place in the list, is saved at once.

import { keepLanguage, link } from "./address.js";
import { abstention, aside, confidence, gloss, heading, notes } from "./answer.js";
import { post, send } from "./api.js";
import { announce, button, counted, failure, gauge, html, isShortcut, show } from "./dom.js";
import { treeEditor } from "./editor.js";
import { queryOf, resultOf } from "./rows.js";
import { drawTrees, stage } from "./trees.js";

const MOST_CHOICES = 9;
const ARROWS = { ArrowRight: "J", ArrowLeft: "K" };

/** `list.rows` are in the order of work. `changed(row)` hears of each row that is opened or decided. */
export function rowChecker(list, changed) {
  const element = html("section", { class: "checker", tabindex: -1, "aria-label": "The row being checked" });
  const trouble = html("div", {});
  let [row, choice, lastDecided, isBusy] = [null, 0, null, false];

  /** One act at a time, so that a key is never taken for a row that the user has not yet seen. */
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

  async function open(next) {
    if (next !== row) await post(`lists/${list.id}/place`, { number: next.number });
    [row, choice] = [next, 0];
    await render();
    element.focus({ preventScroll: true });
    element.scrollIntoView({ block: "nearest" });
  }
  const beside = (step) => list.rows.at((list.rows.indexOf(row) + step) % list.rows.length);

  async function decide(action, edit) {
    row.decision = await send(`lists/${list.id}/rows/${row.number}`, {
      action,
      ...edit,
      sense: choicesOf(row)[choice]?.sense,
    });
    announce(`${row.result.word}: ${row.decision.outcome}`);
    changed((lastDecided = row));
    const place = list.rows.indexOf(row);
    await open([...list.rows.slice(place), ...list.rows].find(({ decision }) => !decision) ?? row);
  }
  async function undo() {
    const undone = row.decision ? row : lastDecided;
    await post(`lists/${list.id}/rows/${undone.number}`, { action: "undo" });
    undone.decision = lastDecided = null;
    announce(`${undone.result.word}: undone`);
    changed(undone);
    await open(undone);
  }
  function choose(place) {
    choice = place;
    return render().then(() => element.focus({ preventScroll: true }));
  }

  async function render(isEditing = false) {
    const choices = choicesOf(row);
    const trees = await drawTrees(choices);
    const shown = { ...resultOf(row), ...choices[choice] };
    const editor = () =>
      treeEditor(shown, {
        save: (edit) => act(() => decide("accept", { ...edit, definition: edit.definition ?? shown.definition })),
        cancel: attempt(() => choose(choice)),
      });
    const card = html(
      "article",
      { class: "card answer" },
      html("header", {}, heading(shown, shown.word ?? `Row ${row.number}`), confidence(shown)),
      trouble,
      isEditing ? editor() : [drawing(shown, trees), trees.reading(shown), notes(shown), actions(shown)],
    );
    const options = choices.map((sense, place) => option(trees, sense, place));
    const others = !isEditing && choices.length > 1 && aside("Choices", options);
    keepLanguage(shown.lang);
    show(element, progress(), html("div", { class: others ? "with-aside" : "" }, card, others));
    const entries = element.querySelector(".others ol");
    entries?.scrollTo(0, entries.children[choice].offsetTop - entries.children[0].offsetTop);
    changed(row, { isOpen: true });
  }

  const option = (trees, sense, place) => [
    html(
      "div",
      { class: "caption" },
      command("Show", `${place + 1}`, () => choose(place), { class: "quiet choice", "aria-pressed": place === choice }),
      sense.confidence != null && sense.confidence < 1 && gauge(sense.confidence, "Confidence"),
    ),
    sense.definition && gloss(sense),
    trees.figure(sense, 0.8),
  ];

  function actions(shown) {
    const accept = () => decide("accept", { kdml: shown.kdml, definition: shown.definition });
    const undoing = row.decision ? "Undo" : lastDecided && `Undo “${lastDecided.result.word ?? lastDecided.number}”`;
    return html(
      "div",
      { class: "actions" },
      shown.kdml && command("Accept", "A", accept, { class: "primary" }),
      shown.word && command(shown.kdml ? "Edit" : "Write its tree", "E", () => render(true)),
      !row.decision && command("Skip", "S", () => decide("skip")),
      undoing && command(undoing, "U", undo),
      shown.word && link(queryOf(row.result, list.method), { class: "quiet evidence-link" }, "See the evidence"),
    );
  }

  function progress() {
    const [decided, count] = [list.rows.filter(({ decision }) => decision).length, list.rows.length];
    const state = decided === count ? "Every row is decided" : `${decided} of ${counted(count, "row")} decided`;
    return html(
      "div",
      { class: "progress" },
      html("strong", {}, state),
      html("progress", { value: decided, max: count, "aria-label": "Rows decided" }),
      html("span", { class: "note" }, `Row ${row.number}${row.decision ? `, ${row.decision.outcome}` : ""}`),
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

  row = list.rows.find(({ number }) => number === list.place) ?? list.rows[0];
  show(element, trouble);
  return { element, onkeydown, ready: attempt(render)(), open: (next) => attempt(() => open(next))() };
}

/** The row's tree as it stands, then the trees that could take its place. */
function choicesOf(row) {
  const { kdml, sememes, confidence, origin, alternatives, senses } = row.result;
  const decided = row.decision?.line ? [{ kdml: resultOf(row).kdml, sense: row.decision.sense }] : [];
  const [first, ...others] = senses.map((sense, place) => ({ ...sense, sense: place }));
  const predicted = alternatives.map((other) => ({ ...other, origin: "predicted" }));
  const all = [...decided, { ...first, kdml, sememes, confidence, origin }, ...predicted, ...others];
  const isNew = (one, place) => all.findIndex((other) => other.kdml === one.kdml) === place;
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
