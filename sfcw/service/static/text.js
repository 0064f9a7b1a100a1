// The view in which a pasted text comes back with each of its words open to a click.

import { send } from "./api.js";
import { Outlet, button, counted, options, show, whenChosen } from "./dom.js";
import { taggedText } from "./tagged.js";

const KEPT = { text: "sfcw-text", lang: "sfcw-text-lang" };
const EXAMPLES = {
  English: "The bank raised its interest rate, so she sold her shares and bought ice cream by the river.",
  中文: "他在银行工作，下班以后常常去超市买苹果和牛奶。",
};

export function textView(section, about) {
  const form = section.querySelector("form");
  const fields = form.elements;
  const outlet = new Outlet(section.querySelector(".outlet"));
  let isFirstVisit = true;

  function tag() {
    const asked = { text: fields.text.value, lang: fields.lang.value || null, send_text: fields.send_text.checked };
    // A text is too long, and too private, for the address.
    for (const name in KEPT) sessionStorage.setItem(KEPT[name], fields[name].value);
    section.classList.add("answered");
    return outlet.load(async (signal) => taggedText(asked.text, await send("tag", asked, signal), about));
  }
  function tryExample(text) {
    [fields.text.value, fields.lang.value] = [text, ""];
    tag();
  }

  fillIn(section, about, tryExample);
  // Only a press of Tag sends a text to the LLM.
  whenChosen(fields.lang, () => fields.text.value && !fields.send_text.checked && tag());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    tag();
  });
  fields.text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });

  return () => {
    if (!isFirstVisit) return;
    isFirstVisit = false;
    // A browser may bring the tick back after a reload.
    fields.send_text.checked = false;
    for (const name in KEPT) fields[name].value = sessionStorage.getItem(KEPT[name]) ?? "";
    if (fields.text.value) tag();
  };
}

/** The parts of the view that depend on the service, and the examples. */
function fillIn(section, about, tryExample) {
  const form = section.querySelector("form");
  const examples = Object.entries(EXAMPLES).map(([name, text]) =>
    button(name, () => tryExample(text), { class: "chip" }),
  );
  show(section.querySelector(".examples"), "Try", examples);
  show(section.querySelector(".limits"), `Up to ${counted(about.limits.text_characters, "character")}`);
  show(form.elements.lang, options({ "": "that of each sentence", ...about.languages }));
  show(form.querySelector(".consent span"), `Send the text to ${about.backends[0]}, and let it choose the senses`);
  form.querySelector(".consent").hidden = !about.send_text;
}
