// The buttons that save results as a file.

import { button, html } from "./dom.js";

const FORMATS = { xlsx: "Excel", csv: "CSV", jsonl: "JSON Lines" };

export const downloadButtons = (save) =>
  html(
    "div",
    { class: "chips note" },
    "Download",
    Object.entries(FORMATS).map(([format, label]) => button(label, () => save(format))),
  );
