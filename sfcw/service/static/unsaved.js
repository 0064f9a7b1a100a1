// Asks before a tree that was typed and not saved is dropped.

const EDITORS = ".editor[data-unsaved]";

/** Whether the editors inside an element may go. */
export function mayDrop(within) {
  const editors = [...(within?.querySelectorAll(EDITORS) ?? [])];
  if (editors.length && !confirm("Drop the tree that you have not saved?")) return false;
  for (const editor of editors) editor.removeAttribute("data-unsaved");
  return true;
}

addEventListener("beforeunload", (event) => document.querySelector(EDITORS) && event.preventDefault());
