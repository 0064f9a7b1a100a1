// The buttons that save results as a file.

import { button, html } from "./dom.js";
import { RESULT_FORMATS } from "./names.js";

export const downloadButtons = (save) =>
  html(
    "div",
    { class: "chips note" },
    "Download",
    Object.entries(RESULT_FORMATS).map(([format, label]) => button(label, () => save(format))),
  );
