// Edits a tree, on its drawing or as KDML. The service parses, checks and draws each change.

import { get, send } from "./api.js";
import { completing } from "./completion.js";
import { button, failure, html, isComposing, markPressed, pressable, show } from "./dom.js";
import { senseFields } from "./scope.js";
import { canvas, reading } from "./trees.js";
import { mayDrop } from "./unsaved.js";

/** The label of a new box. It is no sememe, so a tree that still has it cannot be saved. */
const BLANK = "choose one";
const NAME_BEFORE_CARET = /([{":,])\s*([^{}:,=;"]*)$/;
const NAME_AFTER_CARET = /^[^{}:,=;"]*/;

/**
 * Edits the sense of `result`, from the tree that was `kept` of it if there is one. `scope` is the first choice of what
 * it replaces, and `caution` stands under that choice. `save(edit)` may fail, and the editor then stays open.
 * Gives the element, already loading.
 */
export function treeEditor(result, { scope, kept, caution, save, cancel }) {
  const lang = result.lang === "zh" ? "zh" : "en";
  const [stage, words, problems] = [html("div", { class: "stage" }), html("div", {}), html("div", { role: "status" })];
  const source = html("textarea", { rows: 2, "aria-label": "KDML" }, (kept ?? result).kdml ?? `{${BLANK}}`);
  const sememe = html("input", { "aria-label": "Sememe", placeholder: "A sememe, a word, or ~" });
  const role = html("input", { "aria-label": "Role", placeholder: "None" });
  const [adder, remover] = [button("Add below", addBelow), button("Remove", remove)];
  const sense = senseFields(result, scope, kept);
  let [roots, path, latest, checking, isSaving] = [[], [0], new AbortController(), null, false];
  // While the KDML is newer than `roots`, or does not parse, a change to a box would write the old tree over it.
  let isAhead = false;
  const markUnsaved = () => element.setAttribute("data-unsaved", "");
  const leave = () => mayDrop(element.parentElement) && cancel();

  const siblingsAt = (steps) => steps.slice(0, -1).reduce((nodes, step) => nodes[step]?.children ?? [], roots);
  const selected = () => siblingsAt(path)[path.at(-1)];

  /** With `rewrite`, the service's spelling replaces the KDML. That is never done while it is being typed. */
  const check = (how) => (checking = checkSource(how));
  async function checkSource({ rewrite }) {
    latest.abort();
    isAhead = !rewrite;
    const { signal } = (latest = new AbortController());
    try {
      const { scope: reach, ...facts } = sense.value();
      const replaces = reach === "new" && !kept ? null : (kept ?? result).kdml;
      const about = { word: result.word ?? "", lang: result.lang ?? lang, replaces, ...facts };
      const tree = await send("trees", { kdml: source.value, ...about }, signal);
      if (signal.aborted) return;
      [roots, isAhead] = [tree.roots, false];
      if (rewrite) source.value = tree.kdml;
      draw(tree);
    } catch (error) {
      if (signal.aborted) return;
      stage.classList.add("stale");
      show(problems, html("p", { class: "problem" }, error.message));
    }
  }
  function draw(tree) {
    const hadFocus = stage.contains(document.activeElement);
    stage.classList.remove("stale");
    show(stage, canvas(tree.svg, 1));
    for (const box of stage.querySelectorAll("[data-path]")) {
      pressable(box, `Edit ${box.dataset.sememe ?? box.lastChild.textContent}`, () =>
        select(box.dataset.path.split(".").map(Number)),
      );
      box.classList.toggle(
        "wrong",
        tree.problems.some(({ name }) => name === box.dataset.sememe),
      );
    }
    show(words, reading(tree.reading));
    const doubts = tree.doubts.map((doubt) => html("p", { class: "note" }, `Doubtful: ${doubt}.`));
    show(problems, tree.problems.map(problem), doubts);
    if (!selected()) path = [0];
    // What is being typed in a field is newer than this drawing.
    describeSelected([sememe, role].filter((field) => field.value === field.dataset.taken));
    if (hadFocus) sememe.focus();
  }
  function describeSelected(fields = [sememe, role]) {
    const node = selected();
    markPressed(stage.querySelectorAll("[data-path]"), stage.querySelector(`[data-path="${path.join(".")}"]`));
    for (const field of fields) {
      const value = field === role ? (node.role ?? "") : node.label === BLANK ? "" : node.label;
      if (field.value !== value) field.value = value;
      field.dataset.taken = value;
    }
    role.disabled = path.length === 1;
    remover.disabled = path.length === 1 && roots.length === 1;
  }
  function select(steps) {
    path = steps;
    describeSelected();
    sememe.focus();
    sememe.select();
  }
  function change(edit) {
    if (!roots.length || isAhead) return;
    markUnsaved();
    edit();
    source.value = roots.map(spelt).join(";");
    check({ rewrite: true });
  }
  function commit(field, value) {
    field.value = value;
    if (value === field.dataset.taken) return;
    field.dataset.taken = value;
    change(() => Object.assign(selected(), field === role ? { role: value.trim() } : { label: value.trim() || BLANK }));
  }
  function addBelow() {
    change(() => {
      const count = Object.assign(selected(), { quoted: false }).children.push({ label: BLANK, children: [] });
      select([...path, count - 1]);
    });
  }
  function remove() {
    change(() => {
      siblingsAt(path).splice(path.at(-1), 1);
      select(path.length > 1 ? path.slice(0, -1) : [0]);
    });
  }
  function problem({ kind, name, suggestions }) {
    if (name === BLANK) return html("p", { class: "note" }, "Choose a sememe for the new box.");
    const key = kind === "role" ? "role" : "label";
    const rename = (nodes, to) => {
      for (const node of nodes) {
        if (node[key] === name) node[key] = to;
        rename(node.children, to);
      }
    };
    function repair(to) {
      change(() => rename(roots, to));
      // The button is about to be removed, and the keyboard's focus would be lost with it.
      source.focus();
    }
    const repairs = suggestions.map((other) => button(other, () => repair(other)));
    return html("p", { class: "problem chips" }, `“${name}” is not a ${kind}.`, repairs.length > 0 && " Use", repairs);
  }
  async function submit() {
    if (isSaving) return;
    isSaving = true;
    try {
      await save({ kdml: source.value, ...sense.value() });
    } catch (error) {
      // A check that ends later would wipe the refusal away.
      await checking;
      problems.querySelector(".failure")?.remove();
      problems.prepend(failure(error));
    } finally {
      isSaving = false;
    }
  }

  function nodeField(field, kind) {
    field.dataset.taken = "";
    field.addEventListener("blur", () => commit(field, field.value));
    // An empty role field offers every role.
    const typed = () => (kind === "role" || field.value.trim()) && { kind, text: field.value.trim() };
    const enter = () => (field.value === field.dataset.taken ? submit() : commit(field, field.value));
    const holder = completing(field, { lang, typed, take: (name) => commit(field, name), enter });
    return html("div", { class: kind }, html("span", { class: "note" }, field.ariaLabel), holder);
  }
  function nameAtCaret() {
    const found = NAME_BEFORE_CARET.exec(source.value.slice(0, source.selectionStart));
    return found?.[2] ? { kind: '{"'.includes(found[1]) ? "sememe" : "role", text: found[2] } : null;
  }
  function takeAtCaret(name) {
    const [{ kind, text }, caret] = [nameAtCaret(), source.selectionStart];
    const end = caret + NAME_AFTER_CARET.exec(source.value.slice(caret))[0].length;
    const ending = kind === "role" && source.value[end] !== "=" ? "=" : "";
    source.setRangeText(name + ending, caret - text.length, end, "end");
    check({ rewrite: false });
  }
  function onkeydown(event) {
    if (isComposing(event)) return;
    if (event.key === "Escape") leave();
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    for (const field of [sememe, role]) commit(field, field.value);
    submit();
  }

  for (const field of [source, ...sense.elements.filter(Boolean)]) {
    field.addEventListener("input", () => check({ rewrite: false }));
  }
  check({ rewrite: true }).then(() => roots.length && document.activeElement !== source && select([0]));
  // The service gathers its examples on first use, and that can happen while the user looks at the tree.
  get("completions", { lang }).catch(() => {});
  const element = html(
    "div",
    { class: "editor", role: "group", "aria-label": "Tree editor", onkeydown, oninput: markUnsaved },
    stage,
    html("div", { class: "node" }, nodeField(sememe, "sememe"), nodeField(role, "role"), adder, remover),
    completing(source, { lang, typed: nameAtCaret, take: takeAtCaret, enter: submit }),
    problems,
    words,
    sense.elements,
    caution,
    html(
      "div",
      { class: "actions" },
      button("Save", submit, { class: "primary", key: "Ctrl+Enter" }),
      button("Cancel", leave, { key: "Esc" }),
    ),
  );
  return element;
}

function spelt({ label, role, quoted, children }) {
  const below = children.length ? `:${children.map(spelt).join()}` : "";
  return `${role ? `${role}=` : ""}${quoted ? `"${label}"` : `{${label}${below}}`}`;
}
