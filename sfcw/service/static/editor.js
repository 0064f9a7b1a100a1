// Edits a tree, on its drawing or as KDML. The service parses, checks and draws each change.

import { get, send } from "./api.js";
import { BLANK, Boxes } from "./boxes.js";
import { button, failure, html, isComposing, show } from "./dom.js";
import { completingKdml, kdmlOf } from "./kdml.js";
import { senseFields } from "./scope.js";
import { reading } from "./trees.js";
import { mayDrop } from "./unsaved.js";

/**
 * Edits the sense of `result`, from the tree that was `kept` of it if there is one. `scope` is the first choice of what
 * it replaces, and `caution` stands under that choice. `save(edit)` may fail, and the editor then stays open.
 * Gives the element, already loading.
 */
export const treeEditor = (result, { scope, kept, caution, save, cancel }) =>
  new TreeEditor(result, { scope, kept, caution, save, cancel }).element;

class TreeEditor {
  #words = html("div", {});
  #problems = html("div", { role: "status" });
  #latest = new AbortController();
  #checking = null;
  #isSaving = false;
  /** While the KDML is newer than the boxes, or does not parse, a change to a box would write the old tree over it. */
  #isAhead = false;
  #result;
  #kept;
  #save;
  #cancel;
  #source;
  #sense;
  #boxes;

  constructor(result, { scope, kept, caution, save, cancel }) {
    const lang = result.lang === "zh" ? "zh" : "en";
    [this.#result, this.#kept, this.#save, this.#cancel] = [result, kept, save, cancel];
    this.#source = html("textarea", { rows: 2, "aria-label": "KDML" }, (kept ?? result).kdml ?? `{${BLANK}}`);
    this.#sense = senseFields(result, scope, kept);
    this.#boxes = new Boxes({ lang, change: (edit) => this.#change(edit), submit: () => this.#submit() });
    for (const field of [this.#source, ...this.#sense.elements.filter(Boolean)]) {
      field.addEventListener("input", () => this.#check({ rewrite: false }));
    }
    this.element = this.#layOut(lang, caution);
    this.#check({ rewrite: true }).then(() => {
      if (this.#boxes.roots.length && document.activeElement !== this.#source) this.#boxes.select([0]);
    });
    // The service gathers its examples on first use, and that can happen while the user looks at the tree.
    get("completions", { lang }).catch(() => {});
  }

  #layOut(lang, caution) {
    const submit = () => this.#submit();
    const listeners = { onkeydown: (event) => this.#onkeydown(event), oninput: () => this.#markUnsaved() };
    return html(
      "div",
      { class: "editor", role: "group", "aria-label": "Tree editor", ...listeners },
      this.#boxes.stage,
      this.#boxes.controls,
      completingKdml(this.#source, { lang, taken: () => this.#check({ rewrite: false }), enter: submit }),
      this.#problems,
      this.#words,
      this.#sense.elements,
      caution,
      html(
        "div",
        { class: "actions" },
        button("Save", submit, { class: "primary", key: "Ctrl+Enter" }),
        button("Cancel", () => this.#leave(), { key: "Esc" }),
      ),
    );
  }

  /** With `rewrite`, the service's spelling replaces the KDML. That is never done while it is being typed. */
  #check({ rewrite }) {
    this.#latest.abort();
    this.#latest = new AbortController();
    this.#isAhead = !rewrite;
    return (this.#checking = this.#redraw(rewrite, this.#latest.signal));
  }

  async #redraw(rewrite, signal) {
    try {
      const tree = await send("trees", this.#draft(), signal);
      if (signal.aborted) return;
      this.#isAhead = false;
      if (rewrite) this.#source.value = tree.kdml;
      this.#boxes.draw(tree);
      const problems = tree.problems.map((each) => this.#problem(each));
      const doubts = tree.doubts.map((doubt) => html("p", { class: "note" }, `Doubtful: ${doubt}.`));
      show(this.#words, reading(tree.reading));
      show(this.#problems, problems, doubts);
    } catch (error) {
      if (signal.aborted) return;
      this.#boxes.stage.classList.add("stale");
      show(this.#problems, html("p", { class: "problem" }, error.message));
    }
  }

  /** The sense as it would be saved, for the service to check. */
  #draft() {
    const { scope, ...facts } = this.#sense.value();
    const { word, lang } = this.#result;
    const replaces = scope === "new" && !this.#kept ? null : (this.#kept ?? this.#result).kdml;
    return { kdml: this.#source.value, word: word ?? "", lang: lang ?? "en", replaces, ...facts };
  }

  #change(edit) {
    if (!this.#boxes.roots.length || this.#isAhead) return;
    this.#markUnsaved();
    edit();
    this.#source.value = kdmlOf(this.#boxes.roots);
    this.#check({ rewrite: true });
  }

  #problem({ kind, name, suggestions }) {
    if (name === BLANK) return html("p", { class: "note" }, "Choose a sememe for the new box.");
    const repair = (to) => {
      this.#boxes.rename(kind, name, to);
      // The button is about to be removed, and the keyboard's focus would be lost with it.
      this.#source.focus();
    };
    const repairs = suggestions.map((other) => button(other, () => repair(other)));
    return html("p", { class: "problem chips" }, `“${name}” is not a ${kind}.`, repairs.length > 0 && " Use", repairs);
  }

  async #submit() {
    if (this.#isSaving) return;
    this.#isSaving = true;
    try {
      await this.#save({ kdml: this.#source.value, ...this.#sense.value() });
    } catch (error) {
      // A check that ends later would wipe the refusal away.
      await this.#checking;
      this.#problems.querySelector(".failure")?.remove();
      this.#problems.prepend(failure(error));
    } finally {
      this.#isSaving = false;
    }
  }

  #onkeydown(event) {
    if (isComposing(event)) return;
    if (event.key === "Escape") this.#leave();
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    this.#boxes.commitFields();
    this.#submit();
  }

  #markUnsaved() {
    this.element.setAttribute("data-unsaved", "");
  }

  #leave() {
    if (mayDrop(this.element.parentElement)) this.#cancel();
  }
}
