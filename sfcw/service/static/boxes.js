// The editor's drawing of a tree, and the fields and buttons that change its selected box.

import { completing } from "./completion.js";
import { button, html, markPressed, pressable, show } from "./dom.js";
import { canvas } from "./trees.js";

/** The label of a new box. It is no sememe, so a tree that still has it cannot be saved. */
export const BLANK = "choose one";

export class Boxes {
  roots = [];
  stage = html("div", { class: "stage" });
  /** The selected box's place among its siblings, after those of its ancestors. */
  #path = [0];
  // Each field's `dataset.taken` is its value as the tree has it.
  #sememe = html("input", { "aria-label": "Sememe", placeholder: "A sememe, a word, or ~" });
  #role = html("input", { "aria-label": "Role", placeholder: "None" });
  #remover = button("Remove", () => this.#remove());
  #change;

  /** `change(edit)` is given every change to `roots`, and runs it if it may. Enter in a field calls `submit()`. */
  constructor({ lang, change, submit }) {
    this.#change = change;
    this.controls = html(
      "div",
      { class: "node" },
      this.#labelled(this.#sememe, "sememe", lang, submit),
      this.#labelled(this.#role, "role", lang, submit),
      button("Add below", () => this.#addBelow()),
      this.#remover,
    );
  }

  draw({ roots, svg, problems }) {
    const hadFocus = this.stage.contains(document.activeElement);
    this.roots = roots;
    this.stage.classList.remove("stale");
    show(this.stage, canvas(svg, 1));
    for (const box of this.stage.querySelectorAll("[data-path]")) {
      const { sememe, path } = box.dataset;
      const isWrong = problems.some(({ name }) => name === sememe);
      pressable(box, `Edit ${sememe ?? box.lastChild.textContent}`, () => this.select(path.split(".").map(Number)));
      box.classList.toggle("wrong", isWrong);
    }
    if (!this.#selected) this.#path = [0];
    // What is being typed in a field is newer than this drawing.
    this.#describeSelected(this.#fields.filter((field) => field.value === field.dataset.taken));
    if (hadFocus) this.#sememe.focus();
  }

  select(path) {
    this.#path = path;
    this.#describeSelected(this.#fields);
    this.#sememe.focus();
    this.#sememe.select();
  }

  commitFields() {
    for (const field of this.#fields) this.#commit(field, field.value);
  }

  /** Changes a role or a sememe wherever the tree has it. */
  rename(kind, from, to) {
    const key = kind === "role" ? "role" : "label";
    const visit = (node) => {
      if (node[key] === from) node[key] = to;
      node.children.forEach(visit);
    };
    this.#change(() => this.roots.forEach(visit));
  }

  get #fields() {
    return [this.#sememe, this.#role];
  }

  get #siblings() {
    return this.#path.slice(0, -1).reduce((nodes, step) => nodes[step]?.children ?? [], this.roots);
  }

  get #selected() {
    return this.#siblings[this.#path.at(-1)];
  }

  #describeSelected(fields) {
    const box = this.stage.querySelector(`[data-path="${this.#path.join(".")}"]`);
    markPressed(this.stage.querySelectorAll("[data-path]"), box);
    const { label, role } = this.#selected;
    const sememe = label === BLANK ? "" : label;
    for (const field of fields) {
      const value = field === this.#role ? (role ?? "") : sememe;
      if (field.value !== value) field.value = value;
      field.dataset.taken = value;
    }
    const isRoot = this.#path.length === 1;
    this.#role.disabled = isRoot;
    this.#remover.disabled = isRoot && this.roots.length === 1;
  }

  #commit(field, value) {
    field.value = value;
    if (value === field.dataset.taken) return;
    field.dataset.taken = value;
    const changed = field === this.#role ? { role: value.trim() } : { label: value.trim() || BLANK };
    this.#change(() => Object.assign(this.#selected, changed));
  }

  #addBelow() {
    this.#change(() => {
      const parent = this.#selected;
      parent.quoted = false;
      parent.children.push({ label: BLANK, children: [] });
      this.select([...this.#path, parent.children.length - 1]);
    });
  }

  #remove() {
    this.#change(() => {
      this.#siblings.splice(this.#path.at(-1), 1);
      this.select(this.#path.length > 1 ? this.#path.slice(0, -1) : [0]);
    });
  }

  #labelled(field, kind, lang, submit) {
    const take = (name) => this.#commit(field, name);
    field.dataset.taken = "";
    field.addEventListener("blur", () => take(field.value));
    // An empty role field offers every role.
    const typed = () => (kind === "role" || field.value.trim()) && { kind, text: field.value.trim() };
    const enter = () => (field.value === field.dataset.taken ? submit() : take(field.value));
    const holder = completing(field, { lang, typed, take, enter });
    return html("div", { class: kind }, html("span", { class: "note" }, field.ariaLabel), holder);
  }
}
