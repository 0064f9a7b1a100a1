// Works through a list, one row at a time. Each decision, and the place in the list, is saved at once.

import { keepLanguage, link } from "./address.js";
import { aside, confidence, gloss, heading, notes } from "./answer.js";
import { send } from "./api.js";
import { choicesOf, drawing, replacing, withChoice } from "./choices.js";
import { announce, button, counted, failure, gauge, html, isShortcut, show } from "./dom.js";
import { treeEditor } from "./editor.js";
import { leaveList, visitList } from "./lists.js";
import { beside, queryOf, stateOf, undecidedFrom } from "./rows.js";
import { drawTrees } from "./trees.js";
import { mayDrop } from "./unsaved.js";

const POLL_MS = 3000;
const ARROWS = { ArrowRight: "J", ArrowLeft: "K" };

export class RowChecker {
  element = html("section", { class: "checker", tabindex: -1, "aria-label": "The row being checked" });
  #trouble = html("div", {});
  #caution = html("div", { "aria-live": "polite" });
  #counter = html("div", { class: "progress" });
  // These three describe what is on the screen, and change only with it. `seen` is the state of the row's decision.
  #row = null;
  #choice = null;
  #seen = "";
  /** This tab's decisions, the latest last, so that Undo can go back through them. */
  #ownDecisions = [];
  #isBusy = false;
  #leave = () => leaveList(this.#list);
  #list;
  #changed;
  #poll;

  /** `list.rows` are in the order of work. `changed(row)` hears of each row that is opened or decided. */
  constructor(list, changed) {
    [this.#list, this.#changed] = [list, changed];
    this.#poll = setInterval(() => {
      if (this.#row && !this.#isBusy) this.#visit(this.#row.number).catch(() => {});
    }, POLL_MS);
    addEventListener("pagehide", this.#leave);
    show(this.element, this.#trouble);
    this.ready = this.#attempt(() => this.#begin());
  }

  open(row) {
    return this.#attempt(() => this.#open(row));
  }

  close() {
    clearInterval(this.#poll);
    removeEventListener("pagehide", this.#leave);
  }

  onkeydown(event) {
    if (!this.element.checkVisibility() || !isShortcut(event) || this.#editor) return;
    const key = (event.target === this.element && ARROWS[event.key]) || event.key.toUpperCase();
    const target = this.element.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
    // A key that is held down may page through the list, but must not decide it.
    if (!target || (event.repeat && !"JK".includes(key))) return;
    event.preventDefault();
    target.click();
  }

  get #editor() {
    return this.element.querySelector(".editor");
  }

  /** Runs one action at a time, so that a key press never decides a row that the user has not yet seen. */
  async #act(work) {
    if (this.#isBusy) return;
    this.element.ariaBusy = this.#isBusy = true;
    show(this.#trouble);
    try {
      await work();
    } finally {
      this.element.ariaBusy = this.#isBusy = false;
    }
  }

  #attempt(work) {
    return this.#act(work).catch((error) => show(this.#trouble, failure(error)));
  }

  #command(label, key, work, attributes) {
    return button(label, () => this.#attempt(work), { key, ...attributes });
  }

  async #begin() {
    const { rows, place } = this.#list;
    const last = rows.find(({ number }) => number === place) ?? rows[0];
    await this.#render(await this.#visit(last.number, last.decision ? [] : undecidedFrom(rows, last)));
  }

  /** Notes the tab's place, and takes in what other tabs have decided. */
  async #visit(number, orElse) {
    const { opened, changed } = await visitList(this.#list, number, orElse);
    for (const row of changed) this.#changed(row);
    if (changed.length && this.#row) this.#showProgress();
    return opened;
  }

  async #open(wanted, orElse) {
    if (!mayDrop(this.element)) return;
    await this.#render(await this.#visit(wanted.number, orElse));
    this.element.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: "nearest" });
  }

  async #choose(place) {
    await this.#render(this.#row, place);
    this.element.focus({ preventScroll: true });
  }

  async #decide(action, edit) {
    await this.#rule(this.#row, { action, seen: this.#seen, sense: this.#choice?.sense, ...edit });
    this.#ownDecisions.push({ row: this.#row, seen: this.#seen });
    this.#editor?.removeAttribute("data-unsaved");
    await this.#open(this.#row, undecidedFrom(this.#list.rows, this.#row));
  }

  async #undo({ row, seen }) {
    await this.#rule(row, { action: "undo", seen });
    await this.#open(row);
  }

  async #rule(row, ruling) {
    try {
      row.decision = await send(`lists/${this.#list.id}/rows/${row.number}`, ruling);
    } catch (error) {
      if (error.status === 409) await this.#catchUp(row);
      throw error;
    }
    this.#forget(row);
    if (row === this.#row) this.#seen = stateOf(row);
    announce(`${row.result.word}: ${row.decision?.outcome ?? "undone"}`);
    this.#changed(row);
  }

  /** Shows the decision that another tab made first. A tree that is being typed stays, under a warning. */
  async #catchUp(row) {
    this.#forget(row);
    await this.#visit(row.number);
    if (!this.#editor) return this.#render(row);
    this.#seen = stateOf(row);
    show(this.#caution, replacing(row));
  }

  #forget(row) {
    this.#ownDecisions = this.#ownDecisions.filter((own) => own.row !== row);
  }

  async #render(row, place = 0, isEditing = false) {
    // The decision may change while the trees are drawn, so all that depends on it is read first.
    const [choices, seen] = [choicesOf(row), stateOf(row)];
    const view = withChoice(row, choices, place);
    const trees = await drawTrees(choices);
    [this.#row, this.#choice, this.#seen] = [row, choices[place], seen];
    const card = this.#card(view, trees, place, isEditing);
    const options = choices.map((sense, other) => this.#option(trees, sense, other));
    const others = !isEditing && choices.length > 1 && aside("Choices", options);
    keepLanguage(view.shown.lang);
    show(this.#caution, replacing(row));
    this.#showProgress();
    show(this.element, this.#counter, html("div", { class: others ? "with-aside" : "" }, card, others));
    const entries = this.element.querySelector(".others ol");
    entries?.scrollTo(0, entries.children[place].offsetTop - entries.children[0].offsetTop);
    this.#changed(row, { isOpen: true });
  }

  #card({ shown, edited, scope, kept }, trees, place, isEditing) {
    const save = (edit) => this.#act(() => this.#decide("accept", edit));
    const cancel = () => this.#attempt(() => this.#choose(place));
    return html(
      "article",
      { class: "card answer" },
      html("header", {}, heading(shown, shown.word ?? `Row ${this.#row.number}`), confidence(shown)),
      this.#trouble,
      isEditing
        ? treeEditor(edited, { scope, kept, caution: this.#caution, save, cancel })
        : [drawing(shown, trees), trees.reading(shown), notes(shown), this.#actions(shown, place)],
    );
  }

  #option(trees, sense, place) {
    const attributes = { class: "quiet choice", "aria-pressed": sense === this.#choice };
    const shower = this.#command("Show", `${place + 1}`, () => this.#choose(place), attributes);
    const sureness = sense.confidence != null && sense.confidence < 1 && gauge(sense.confidence, "Confidence");
    const caption = html("div", { class: "caption" }, shower, sureness);
    return [caption, sense.definition && gloss(sense), trees.figure(sense, 0.8)];
  }

  #actions({ kdml, word }, place) {
    const [row, seen] = [this.#row, this.#seen];
    const last = seen ? { row, seen } : this.#ownDecisions.at(-1);
    const undoing = last && (seen ? "Undo" : `Undo “${last.row.result.word ?? last.row.number}”`);
    return html(
      "div",
      { class: "actions" },
      kdml && this.#command("Accept", "A", () => this.#decide("accept", { kdml }), { class: "primary" }),
      word && this.#command(kdml ? "Edit" : "Write its tree", "E", () => this.#render(row, place, true)),
      !seen && this.#command("Skip", "S", () => this.#decide("skip")),
      undoing && this.#command(undoing, "U", () => this.#undo(last)),
      word && link(queryOf(row.result, this.#list.method), { class: "quiet evidence-link" }, "See the evidence"),
    );
  }

  #showProgress() {
    const [{ rows }, row] = [this.#list, this.#row];
    const decided = rows.filter(({ decision }) => decision).length;
    const state =
      decided === rows.length ? "Every row is decided" : `${decided} of ${counted(rows.length, "row")} decided`;
    const outcome = `${row.decision?.outcome ?? "reopened"}${stateOf(row) === this.#seen ? "" : " elsewhere"}`;
    show(
      this.#counter,
      html("strong", {}, state),
      html("progress", { value: decided, max: rows.length, "aria-label": "Rows decided" }),
      html("span", { class: "note" }, `Row ${row.number}${row.decision || this.#seen ? `, ${outcome}` : ""}`),
      this.#command("Previous", "K", () => this.#open(beside(rows, row, -1))),
      this.#command("Next", "J", () => this.#open(beside(rows, row, 1))),
    );
  }
}
