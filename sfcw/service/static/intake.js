// Where a file is chosen or dropped, and the settings with which it is read.

import { go } from "./address.js";
import { counted, show } from "./dom.js";
import { methodOptions, methodsOf } from "./methods.js";
import { watchDrops } from "./upload.js";

/** Calls `start(file)` for each file that is to be read. Gives a function that tells the settings. */
export function intake(section, about, start) {
  const [input, form] = [section.querySelector("[type=file]"), section.querySelector("form.settings")];
  const { method, sheet, encoding } = form.elements;
  const methods = methodsOf(about);
  const { upload_rows: mostRows, upload_bytes: mostBytes } = about.limits;
  const used = new Set();
  let lastFile = null;

  function take(file) {
    // A sheet or an encoding belongs to the one file that it was typed for.
    if (file !== lastFile) for (const field of used) field.value = "";
    used.add(sheet).add(encoding);
    if (sheet.value || encoding.value) form.querySelector("details").open = true;
    start((lastFile = file));
  }

  show(method, methodOptions(methods));
  show(section.querySelector(".limits"), `, up to ${counted(mostRows, "row")} and ${mostBytes >> 20} MB`);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (lastFile) take(lastFile);
  });
  form.addEventListener("input", ({ target }) => {
    used.delete(target);
    form.querySelector("[type=submit]").hidden = !lastFile;
  });
  input.addEventListener("change", () => {
    if (input.files.length) take(input.files[0]);
    input.value = "";
  });
  watchDrops(section.querySelector(".drop"), (file) => {
    go({ view: "list" });
    take(file);
  });
  return () => ({ method: methods[method.selectedIndex], sheet: sheet.value, encoding: encoding.value });
}
