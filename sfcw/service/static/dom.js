// Builds elements. Strings always become text, so nothing that a user typed is ever parsed as HTML.

export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const show = (parent, ...children) => parent.replaceChildren(...present(children));

export const announce = (text) => show(document.getElementById("announcer"), text);

export const decimal = (number) => number.toFixed(2);

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

export const failure = (error) =>
  html("p", { class: "notice failure", role: "alert" }, html("strong", {}, "That did not work: "), error.message);

export const notice = (...children) => html("p", { class: "notice" }, children);

/** With a `key`, the button shows the key that presses it. */
export const button = (label, onclick, { key, ...attributes } = {}) =>
  html(
    "button",
    { type: "button", class: "quiet", onclick, "aria-keyshortcuts": key, ...attributes },
    label,
    key && html("kbd", { "aria-hidden": true }, key),
  );

export const options = (labels) => Object.entries(labels).map(([value, label]) => html("option", { value }, label));

/** Calls `act` on a choice. Arrow keys in a closed menu also fire `change`, so after those it waits for Enter. */
export function whenChosen(select, act) {
  let isStepping = false;
  select.addEventListener("keydown", (event) => {
    isStepping = !(event.key === " " || event.key === "Enter" || event.altKey);
    if (event.key !== "Enter") return;
    event.preventDefault();
    act();
  });
  for (const end of ["keyup", "pointerdown", "blur"]) select.addEventListener(end, () => (isStepping = false));
  select.addEventListener("change", () => isStepping || act());
}

/** Whether a key belongs to an input method. Safari marks the one that ends a composition only by its code. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** Whether a key that was pressed is meant for the page, and not for a field, a dialog or the browser. */
export const isShortcut = (event) =>
  !(isComposing(event) || event.ctrlKey || event.metaKey || event.altKey) &&
  !event.target.closest("input, select, textarea, dialog");

export function gauge(value, label) {
  const level = value < 0.4 ? "low" : value < 0.7 ? "middling" : "high";
  const bar = html("i", {});
  bar.style.width = `${100 * value}%`;
  const meter = { class: "track", role: "meter", "aria-label": label, "aria-valuenow": value, "aria-valuemax": 1 };
  return html("span", { class: `gauge ${level}` }, html("span", meter, bar), html("b", {}, decimal(value)));
}

/** Makes a shape in a drawing work as a button, by pointer and by keyboard. */
export function pressable(shape, label, press) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    press();
  };
  return fill(shape, { role: "button", tabindex: 0, "aria-label": label, onclick: press, onkeydown }, []);
}

export function markPressed(buttons, chosen) {
  for (const each of buttons) each.setAttribute("aria-pressed", each === chosen);
}

/** Makes the elements one stop for Tab, within which the arrow keys, Home and End move. */
export function roving(elements, current = elements[0]) {
  const steps = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Home: -Infinity, End: Infinity };
  for (const [place, element] of elements.entries()) {
    element.tabIndex = element === current ? 0 : -1;
    element.addEventListener("focus", () => {
      current.tabIndex = -1;
      (current = element).tabIndex = 0;
    });
    element.addEventListener("keydown", (event) => {
      if (!(event.key in steps) || !isShortcut(event)) return;
      event.preventDefault();
      elements[Math.max(0, Math.min(elements.length - 1, place + steps[event.key]))].focus();
    });
  }
}

export function copyButton(label, text) {
  const copier = button(label, copy);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // A page served over plain HTTP to another machine has no clipboard.
      prompt("Copy from here", text);
      return;
    }
    show(copier, "Copied");
    announce("Copied");
    setTimeout(() => show(copier, label), 1200);
  }
  return copier;
}

/** Shows the latest of the contents asked for. An earlier one that arrives late is dropped. */
export class Outlet {
  #latest = new AbortController();

  constructor(element) {
    this.element = element;
  }

  /** With a `memory`, what is shown is kept there, and is shown again in place of being made anew. */
  async load(content, memory = {}) {
    this.#latest.abort();
    const { signal } = (this.#latest = new AbortController());
    this.element.setAttribute("aria-busy", true);
    const children = await Promise.resolve(memory.shown ?? content(signal)).then(
      (shown) => (signal.aborted ? null : (memory.shown = shown)),
      failure,
    );
    if (signal.aborted) return;
    show(this.element, children);
    this.element.setAttribute("aria-busy", false);
  }
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter(Boolean);
