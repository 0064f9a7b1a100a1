// Asks before a tree that was typed and not saved is dropped.

const EDITORS = ".editor[data-unsaved]";

/** Whether the editors inside an element may go. They stay marked, since what is to replace them may fail to come. */
export const mayDrop = (within) => !within?.querySelector(EDITORS) || confirm("Drop the tree that you have not saved?");

addEventListener("beforeunload", (event) => document.querySelector(EDITORS) && event.preventDefault());
