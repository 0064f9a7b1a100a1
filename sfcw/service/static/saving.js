// Under a single answer: keeps it, as it is or edited, in the user's lexicon, or takes it out again.

import { currentState, go } from "./address.js";
import { gloss } from "./answer.js";
import { get, send } from "./api.js";
import { announce, button, failure, html, show } from "./dom.js";
import { treeEditor } from "./editor.js";
import { usualScope } from "./scope.js";
import { drawTrees, stage } from "./trees.js";

/** Matches the id of a sense that is saved for one word. One saved for a whole synset keeps the synset's id. */
const OWN_ID = /:[0-9a-f]{10}$/;

export const savingControls = ({ result, state }, card, lexicon) =>
  new SavingControls(result, Boolean(state.sense), card, lexicon).element;

class SavingControls {
  element = html("div", { class: "saving" });
  #result;
  #wasChosen;
  #card;
  #lexicon;

  constructor(result, wasChosen, card, lexicon) {
    this.#result = { ...result, explanation: null };
    [this.#wasChosen, this.#card, this.#lexicon] = [wasChosen, card, lexicon];
    this.#offer();
  }

  /** Shows what can be done with the answer, and gives the button that edits it. */
  #offer(trouble) {
    const result = this.#result;
    const isVouchedFor = result.origin === "annotated" || result.origin === "checked";
    const accept = () => this.#keep(result, { kdml: result.kdml });
    const editing = button(result.kdml ? "Edit the tree" : "Write its tree", () => this.#edit());
    const accepting = result.kdml && !isVouchedFor && this.#command(`Accept into ${this.#lexicon}`, accept);
    const reach = result.synset && !OWN_ID.test(result.sense) ? ", for every word of its synset" : "";
    const removing =
      result.origin === "checked" && this.#changing(`Remove this sense${reach}`, "lexicon/remove", { result });
    const actions = html("div", { class: "actions" }, accepting, editing, removing);
    this.#card.classList.remove("editing");
    show(this.element, trouble, actions);
    get("lexicon/latest", { word: result.word, synset: result.synset ?? "" }).then(
      (last) => last && actions.append(this.#undoing(`Undo the last change to “${last.sense.word}”`, last)),
      () => {},
    );
    return editing;
  }

  #edit() {
    const scope = usualScope(this.#result, this.#wasChosen);
    const save = (changes) => this.#keep(this.#result, changes);
    this.#card.classList.add("editing");
    show(this.element, treeEditor(this.#result, { scope, save, cancel: () => this.#offer().focus() }));
  }

  async #keep(shown, changes) {
    const change = await send("lexicon/senses", { result: shown, ...changes });
    const { sense } = change;
    // It is saved, whether or not it can be drawn.
    const trees = await drawTrees([sense]).catch(() => null);
    const drawing = trees ? [stage(trees.figure(sense, 1.15)), trees.reading(sense)] : html("code", {}, sense.kdml);
    const saved = withOwnSense(shown, sense);
    const editAgain = () => {
      const cancel = () => (show(this.element, drawing, actions), editing.focus());
      const scope = saved.synset ? "synset" : "word";
      show(this.element, treeEditor(saved, { scope, kept: saved, save: (next) => this.#keep(saved, next), cancel }));
    };
    const [undo, editing] = [this.#undoing("Undo", change), button("Edit the tree", editAgain)];
    const actions = html("div", { class: "actions" }, html("strong", {}, `Saved in ${this.#lexicon}`), undo, editing);
    this.#card.classList.add("editing");
    this.#card.querySelector("header .gloss").replaceWith(gloss(saved));
    show(this.element, drawing, actions);
    undo.focus();
    announce("Saved");
  }

  #command(label, work) {
    return button(label, () => work().catch((error) => this.#offer(failure(error))));
  }

  /** A button that changes the lexicon, and then asks for the answer again. */
  #changing(label, route, body) {
    return this.#command(label, () => send(route, body).then(() => go(currentState())));
  }

  #undoing(label, { id }) {
    return this.#changing(label, "lexicon/undo", { change: id });
  }
}

/** The result as it is with the user's sense on show. */
function withOwnSense(result, { word, kdml, definition = null, pos = null, synset = null, babelnet = null }) {
  const own = { word: synset ? result.word : word, kdml, definition, pos, synset, babelnet };
  const standing = { status: "known", origin: "checked", definition_source: "sense" };
  return { ...result, ...own, ...standing, sense: null, senses: [], alternatives: [] };
}
