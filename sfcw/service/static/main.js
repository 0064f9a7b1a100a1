import { currentState, watchAddress } from "./address.js";
import { get } from "./api.js";
import { counted, failure, isShortcut, listed, show } from "./dom.js";
import { findView } from "./find.js";
import { watchKey } from "./key.js";
import { listView } from "./list.js";
import { predictView } from "./predict.js";
import { sememeView } from "./sememe.js";
import { textView } from "./text.js";

const VIEWS = { predict: predictView, text: textView, find: findView, sememe: sememeView, list: listView };

const tabOf = (name) => document.querySelector(`[data-view=${name}]`);

/** Needs nothing from the service, so the page has its shape before the first call ends. */
function reveal(state) {
  const current = Object.hasOwn(VIEWS, state.view) ? state.view : "predict";
  for (const name in VIEWS) {
    document.getElementById(name).hidden = name !== current;
    tabOf(name).setAttribute("aria-current", name === current && "page");
  }
  const subject = state.word ?? state.synset ?? state.sememe ?? (state.about || state.pattern);
  if (current === "predict" || current === "sememe") {
    document.getElementById(current).classList.toggle("answered", Boolean(subject));
  }
  // A tab leads back to what it last showed.
  tabOf(current).search = location.search;
  document.title = [subject, "sfcw explorer"].filter(Boolean).join(" · ");
  return current;
}

function describe({ version, knowledge, languages }) {
  const inUse = knowledge.filter(({ senses }) => senses);
  document.getElementById("starter").hidden = !inUse.some(({ kb }) => kb.includes("starter"));
  const sources = inUse.map(
    ({ lang, kb, senses }) => `${languages[lang]}: ${counted(senses, "sense")} from ${listed(kb)}`,
  );
  show(document.querySelector("footer"), [`sfcw ${version}`, ...sources].join(" · "));
}

function route(about) {
  const renderers = Object.entries(VIEWS).map(([name, view]) => [name, view(document.getElementById(name), about)]);
  const render = Object.fromEntries(renderers);
  for (const name in VIEWS) document.getElementById(name).inert = false;
  watchAddress(() => render[reveal(currentState())](currentState()));
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || !isShortcut(event)) return;
  event.preventDefault();
  document.querySelector("main > section:not([hidden]) :is(input, textarea)")?.focus();
});

watchKey();
reveal(currentState());
try {
  const about = await get("about");
  describe(about);
  route(about);
} catch (error) {
  show(document.getElementById("trouble"), failure(error));
}
