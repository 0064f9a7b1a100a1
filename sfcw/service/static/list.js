// The view in which a file is annotated and, with a lexicon to keep them in, its rows are checked.

import { go, restate } from "./address.js";
import { rowChecker } from "./checker.js";
import { columnPicker } from "./columns.js";
import { announce, counted, failure, html, notice, show } from "./dom.js";
import { methodOptions, methodsOf } from "./methods.js";
import { byCertainty } from "./rows.js";
import { fetchList, keepList, keptLists } from "./lists.js";
import { resultsCard } from "./table.js";
import { mayDrop } from "./unsaved.js";
import { annotate, watchDrops } from "./upload.js";

export function listView(section, about) {
  const [input, settings] = [section.querySelector("[type=file]"), section.querySelector("form.settings")];
  const [status, outlet] = [section.querySelector(".status"), section.querySelector(".outlet")];
  const methods = methodsOf(about);
  const { upload_rows: mostRows, upload_bytes: mostBytes } = about.limits;
  const fail = (error) => show(status, failure(error));
  function open(id) {
    if (!mayDrop(outlet)) return null;
    show(status);
    return openKept(id).catch(fail);
  }
  const showKeptLists = keptLists(section.querySelector(".kept-lists"), about.lexicon, { open, fail });
  let [running, checker, opening, lastFile, shownId] = [new AbortController(), null, null, null, null];

  function present(list) {
    const isKept = list?.id !== undefined;
    const table = list && resultsCard(list, isKept && ((row) => checker.open(row)));
    list?.rows.sort(byCertainty);
    checker?.close();
    shownId = list?.id;
    restate({ view: "list", list: shownId });
    checker = isKept ? rowChecker(list, table.refresh) : null;
    section.classList.toggle("answered", Boolean(list));
    show(outlet, list?.notes && notice(`Note: ${list.notes}`), checker?.element, table?.element);
    return checker?.ready;
  }
  async function openKept(wanted) {
    const id = await showKeptLists(wanted);
    await present(id && (await fetchList(id)));
  }

  /** The list on show stays until another has rows to take its place. */
  async function start(file, columns) {
    if (!mayDrop(outlet)) return;
    running.abort();
    const run = (running = new AbortController());
    // A browser that is cut off while sending does not show the service's own refusal.
    if (file.size > mostBytes) return fail(new Error(`${file.name} is over ${mostBytes >> 20} MB; send it in parts`));
    const { method, sheet, encoding } = settings.elements;
    const reading = { columns, sheet: sheet.value, encoding: encoding.value };
    const { list, error } = await annotate((lastFile = file), methods[method.selectedIndex], reading, status, run);
    if (run !== running) return;
    const read = (chosen) => start(file, { ...columns, ...chosen });
    if (error?.headings)
      return show(
        status,
        headingsCard(error, (chosen) => start(file, chosen)),
      );
    const stopped = list.rows.length > 0 && list.rows.length < list.expected;
    const done = `${list.rows.length.toLocaleString("en")} of ${counted(list.expected, "row")}`;
    show(status, error && failure(error), stopped && notice(`Stopped after ${done}.`), unusedColumns(list, read));
    if (!list.rows.length) return;
    announce(`${counted(list.rows.length, "row")} annotated`);
    try {
      await (about.lexicon ? openKept(await keepList(list)) : present(list));
      checker?.element.focus({ preventScroll: true });
    } catch (refusal) {
      status.append(failure(refusal));
      present(list);
    }
  }

  show(settings.elements.method, methodOptions(methods));
  show(section.querySelector(".limits"), `, up to ${counted(mostRows, "row")} and ${mostBytes >> 20} MB`);
  section.querySelector(".to-keep").hidden = Boolean(about.lexicon);
  settings.addEventListener("submit", (event) => {
    event.preventDefault();
    if (lastFile) start(lastFile);
  });
  settings.addEventListener("input", () => (settings.querySelector("[type=submit]").hidden = !lastFile));
  input.addEventListener("change", () => {
    if (input.files.length) start(input.files[0]);
    input.value = "";
  });
  watchDrops(section.querySelector(".drop"), (file) => {
    go({ view: "list" });
    start(file);
  });
  addEventListener("keydown", (event) => checker?.onkeydown(event));
  return (state) => {
    const wanted = Number(state.list) || undefined;
    if (opening && wanted && wanted !== shownId) return open(wanted);
    if (shownId) restate({ view: "list", list: shownId });
    return (opening ??= about.lexicon ? openKept(wanted).catch(fail) : null);
  };
}

const headingsCard = ({ message, headings }, read) =>
  html(
    "section",
    { class: "card" },
    html("h2", {}, "Which column holds what?"),
    html("p", { class: "gloss", role: "alert" }, message),
    columnPicker(headings, { mayBeData: true, read }),
  );

function unusedColumns({ rows }, read) {
  const headings = Object.keys(rows[0]?.result.extra ?? {});
  const summary = html("summary", {}, `Carried along, but not read: ${headings.join(", ")}`);
  return headings.length > 0 && html("details", { class: "unused" }, summary, columnPicker(headings, { read }));
}
