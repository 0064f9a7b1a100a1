// Under a single answer: keeps it, as it is or edited, in the user's lexicon.

import { currentState, go } from "./address.js";
import { send } from "./api.js";
import { announce, button, failure, html, show } from "./dom.js";
import { treeEditor } from "./editor.js";
import { drawTrees, stage } from "./trees.js";

export function savingControls(result, card, lexicon) {
  const holder = html("div", { class: "saving" });
  const attempt = (act) => () => act().catch((error) => offer(failure(error)));

  function offer(trouble) {
    const isVouchedFor = result.origin === "annotated" || result.origin === "checked";
    const accept = attempt(() => keep({ kdml: result.kdml }));
    const editing = button(result.kdml ? "Edit the tree" : "Write its tree", edit);
    const accepting = result.kdml && !isVouchedFor && button(`Accept into ${lexicon}`, accept);
    card.classList.remove("editing");
    show(holder, trouble, html("div", { class: "actions" }, accepting, editing));
    return editing;
  }
  function edit() {
    card.classList.add("editing");
    show(holder, treeEditor(result, { save: keep, cancel: () => offer().focus() }));
  }
  async function keep(changes) {
    const { id, sense } = await send("lexicon/senses", { result: { ...result, explanation: null }, ...changes });
    const trees = await drawTrees([sense]);
    const undo = attempt(async () => {
      await send("lexicon/undo", { change: id });
      go(currentState());
    });
    const undoing = button("Undo", undo);
    const saved = html("div", { class: "actions" }, html("strong", {}, `Saved in ${lexicon}`), undoing);
    card.classList.add("editing");
    show(holder, stage(trees.figure(sense, 1.15)), trees.reading(sense), saved);
    undoing.focus();
    announce("Saved");
  }

  offer();
  return holder;
}
