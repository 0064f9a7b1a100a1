// The page's state is its query string. Each step of the history also remembers what it showed.

import { queryString } from "./api.js";
import { html } from "./dom.js";
import { mayDrop } from "./unsaved.js";

const REMEMBERED_VISITS = 30;

const visits = new Map();
const lastVisits = new Map();
let [visit, language] = [{}, undefined];

export const currentState = () => Object.fromEntries(new URLSearchParams(location.search));

/** Where a view keeps what it showed, so that Back brings the very same elements. */
export const currentVisit = () => visit;

/** Whether the user got here by their own act on this page. Any other site can open an address. */
export const wasAskedHere = () => Boolean(history.state?.asked);

/** Notes the language of the words on show, so that a link to a sememe lists words in that language. */
export const keepLanguage = (lang) => (language = lang && (lang === "zh" ? "zh" : "en"));

const search = (state) =>
  `?${queryString(state.view === "sememe" && !("lang" in state) ? { ...state, lang: language } : state)}`;

export const link = (state, attributes, ...children) =>
  html("a", { ...attributes, href: search(state), "data-go": "" }, children);

/** Rewrites the address to describe what is already on show, with no new step in the history. */
export function restate(state) {
  document.querySelector(`[data-view=${state.view}]`).search = search(state);
  if (currentState().view === state.view) history.replaceState(history.state, "", search(state));
}

export function go(state, { toTop = true, scroll = toTop ? 0 : scrollY } = {}) {
  // A list keeps its editor while another view is on show.
  if (!mayDrop(document.querySelector("#predict:not([hidden])"))) return;
  const entry = { id: Math.random(), asked: true, scroll };
  history[search(state) === location.search ? "replaceState" : "pushState"](entry, "", search(state));
  dispatchEvent(new PopStateEvent("popstate"));
}

export function watchAddress(render) {
  async function arrive() {
    Object.assign(visit, { scroll: scrollY, focus: document.activeElement });
    if (!history.state?.id) history.replaceState({ id: Math.random() }, "");
    const { id, scroll = 0 } = history.state;
    const here = (visit = visits.get(id) ?? { scroll });
    visits.set(id, here);
    lastVisits.set(currentState().view, here);
    if (visits.size > REMEMBERED_VISITS) visits.delete(visits.keys().next().value);
    const { focus, scroll: top } = here;
    await render();
    if (here !== visit) return;
    focus?.focus();
    // The control that had the focus may be gone, so the focus moves to the new content.
    if (wasAskedHere() && (document.activeElement === document.body || !document.activeElement.checkVisibility())) {
      document.querySelector("main > section:not([hidden]) .outlet").focus({ preventScroll: true });
    }
    scrollTo(0, top);
  }

  history.scrollRestoration = "manual";
  addEventListener("pagehide", () => history.replaceState({ ...history.state, scroll: scrollY }, ""));
  addEventListener("popstate", arrive);
  addEventListener("click", (event) => {
    const anchor = event.target.closest("a[data-go], a[data-view]");
    if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const state = Object.fromEntries(new URL(anchor.href).searchParams);
    // A tab leads back to the place at which its view was left.
    const left = anchor.dataset.view && lastVisits.get(state.view);
    go(state, { scroll: left && left !== visit ? left.scroll : nearestScroll(anchor) });
  });
  arrive();
}

/** Where to scroll: to the top or, for a `data-stay` link, just far enough to show the start of what it changes. */
const nearestScroll = (anchor) =>
  "stay" in anchor.dataset ? scrollY + Math.min(0, anchor.closest(".outlet").getBoundingClientRect().top) : 0;

/** Submitting the form goes to the state that its fields name. Returns a function that fills it from a state. */
export function bindForm(form, fixed = {}) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go({ ...fixed, ...Object.fromEntries(new FormData(form)) }, { toTop: false });
  });
  return (state) => {
    for (const field of form.querySelectorAll("[name]")) {
      field.value = state[field.name] ?? "";
      if (field.selectedIndex < 0) field.selectedIndex = 0;
    }
  };
}
