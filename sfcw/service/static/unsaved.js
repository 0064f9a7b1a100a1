// Asks before a tree that was typed and not saved is dropped.

const EDITORS = ".editor[data-unsaved]";

/** Asks if unsaved editors inside an element may go. They stay marked, in case what replaces them fails to load. */
export const mayDrop = (within) => !within?.querySelector(EDITORS) || confirm("Drop the tree that you have not saved?");

addEventListener("beforeunload", (event) => document.querySelector(EDITORS) && event.preventDefault());
