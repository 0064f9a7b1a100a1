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

export function savingControls({ result, state }, card, lexicon) {
  const holder = html("div", { class: "saving" });
  const sent = { ...result, explanation: null };
  const attempt = (act) => () => act().catch((error) => offer(failure(error)));
  const changing = (label, route, body) =>
    button(label, attempt(() => send(route, body).then(() => go(currentState()))));
  const undoing = (label, { id }) => changing(label, "lexicon/undo", { change: id });

  function offer(trouble) {
    const isVouchedFor = result.origin === "annotated" || result.origin === "checked";
    const accept = attempt(() => keep(sent, { kdml: result.kdml }));
    const editing = button(result.kdml ? "Edit the tree" : "Write its tree", edit);
    const accepting = result.kdml && !isVouchedFor && button(`Accept into ${lexicon}`, accept);
    const reach = result.synset && !OWN_ID.test(result.sense) ? ", for every word of its synset" : "";
    const removing =
      result.origin === "checked" && changing(`Remove this sense${reach}`, "lexicon/remove", { result: sent });
    const actions = html("div", { class: "actions" }, accepting, editing, removing);
    card.classList.remove("editing");
    show(holder, trouble, actions);
    get("lexicon/latest", { word: result.word, synset: result.synset ?? "" }).then(
      (last) => last && actions.append(undoing(`Undo the last change to “${last.sense.word}”`, last)),
      () => {},
    );
    return editing;
  }
  function edit() {
    const scope = usualScope(result, Boolean(state.sense));
    card.classList.add("editing");
    show(holder, treeEditor(result, { scope, save: (changes) => keep(sent, changes), cancel: () => offer().focus() }));
  }
  async function keep(shown, changes) {
    const change = await send("lexicon/senses", { result: shown, ...changes });
    const { sense } = change;
    // It is saved, whether or not it can be drawn.
    const trees = await drawTrees([sense]).catch(() => null);
    const drawing = trees ? [stage(trees.figure(sense, 1.15)), trees.reading(sense)] : html("code", {}, sense.kdml);
    const saved = withOwnSense(shown, sense);
    const [undo, editing] = [undoing("Undo", change), button("Edit the tree", editAgain)];
    const actions = html("div", { class: "actions" }, html("strong", {}, `Saved in ${lexicon}`), undo, editing);
    function editAgain() {
      const cancel = () => (show(holder, drawing, actions), editing.focus());
      const scope = saved.synset ? "synset" : "word";
      show(holder, treeEditor(saved, { scope, kept: saved, save: (next) => keep(saved, next), cancel }));
    }
    card.classList.add("editing");
    card.querySelector("header .gloss").replaceWith(gloss(saved));
    show(holder, drawing, actions);
    undo.focus();
    announce("Saved");
  }

  offer();
  return holder;
}

/** The result as it is with the user's sense on show. */
function withOwnSense(result, { word, kdml, definition = null, pos = null, synset = null, babelnet = null }) {
  const own = { word: synset ? result.word : word, kdml, definition, pos, synset, babelnet };
  const standing = { status: "known", origin: "checked", definition_source: "sense" };
  return { ...result, ...own, ...standing, sense: null, senses: [], alternatives: [] };
}
