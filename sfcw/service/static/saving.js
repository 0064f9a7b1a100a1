// Under a single answer: keeps it, as it is or edited, in the user's lexicon, or takes it out again.

import { currentState, go } from "./address.js";
import { get, send } from "./api.js";
import { announce, button, failure, html, show } from "./dom.js";
import { treeEditor } from "./editor.js";
import { usualScope } from "./scope.js";
import { drawTrees, stage } from "./trees.js";

export function savingControls({ result, state }, card, lexicon) {
  const holder = html("div", { class: "saving" });
  const sent = { ...result, explanation: null };
  const attempt = (act) => () => act().catch((error) => offer(failure(error)));
  const changing = (label, route, body) =>
    button(label, attempt(() => send(route, body).then(() => go(currentState()))));
  const undoing = (label, { id }) => changing(label, "lexicon/undo", { change: id });

  function offer(trouble) {
    const isVouchedFor = result.origin === "annotated" || result.origin === "checked";
    const accept = attempt(() => keep({ kdml: result.kdml }));
    const editing = button(result.kdml ? "Edit the tree" : "Write its tree", edit);
    const accepting = result.kdml && !isVouchedFor && button(`Accept into ${lexicon}`, accept);
    const removing = result.origin === "checked" && changing("Remove this sense", "lexicon/remove", { result: sent });
    const actions = html("div", { class: "actions" }, accepting, editing, removing);
    card.classList.remove("editing");
    show(holder, trouble, actions);
    get("lexicon/latest", { word: result.word }).then(
      (last) => last && actions.append(undoing(`Undo the last change to “${last.sense.word}”`, last)),
      () => {},
    );
    return editing;
  }
  function edit() {
    const scope = usualScope(result, Boolean(state.sense));
    card.classList.add("editing");
    show(holder, treeEditor(result, { scope, save: keep, cancel: () => offer().focus() }));
  }
  async function keep(changes) {
    const change = await send("lexicon/senses", { result: sent, ...changes });
    const { sense } = change;
    // It is saved, whether or not it can be drawn.
    const trees = await drawTrees([sense]).catch(() => null);
    const drawing = trees ? [stage(trees.figure(sense, 1.15)), trees.reading(sense)] : html("code", {}, sense.kdml);
    const undo = undoing("Undo", change);
    card.classList.add("editing");
    show(holder, drawing, html("div", { class: "actions" }, html("strong", {}, `Saved in ${lexicon}`), undo));
    undo.focus();
    announce("Saved");
  }

  offer();
  return holder;
}
