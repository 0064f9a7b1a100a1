// The view in which a file is annotated and, with a lexicon to keep them in, its rows are checked.

import { restate } from "./address.js";
import { RowChecker } from "./checker.js";
import { columnsQuestion, columnsReport } from "./columns.js";
import { announce, counted, failure, notice, show } from "./dom.js";
import { heldList, holdList } from "./held.js";
import { intake } from "./intake.js";
import { byCertainty } from "./rows.js";
import { fetchList, keepList, keptLists } from "./lists.js";
import { resultsCard } from "./table.js";
import { mayDrop } from "./unsaved.js";
import { annotate } from "./upload.js";

export function listView(section, about) {
  const [status, outlet] = [section.querySelector(".status"), section.querySelector(".outlet")];
  const settings = intake(section, about, start);
  const mostBytes = about.limits.upload_bytes;
  const fail = (error) => show(status, failure(error));
  function open(id) {
    if (!mayDrop(outlet)) return null;
    show(status);
    return openKept(id).catch(fail);
  }
  const showKeptLists = keptLists(section.querySelector(".kept-lists"), about.lexicon, { open, fail });
  let [running, checker, opening, shownId] = [new AbortController(), null, null, null];

  function present(list) {
    const isKept = list?.id !== undefined;
    const table = list && resultsCard(list, isKept && ((row) => checker.open(row)));
    list?.rows.sort(byCertainty);
    checker?.close();
    shownId = list?.id;
    restate({ view: "list", list: shownId });
    checker = isKept ? new RowChecker(list, table.refresh) : null;
    section.classList.toggle("answered", Boolean(list));
    show(outlet, list?.notes && notice(`Note: ${list.notes}`), checker?.element, table?.element);
    return checker?.ready;
  }
  async function openKept(wanted) {
    const id = await showKeptLists(wanted);
    await present(id && (await fetchList(id)));
  }

  async function openHeld() {
    // A browser that forbids storage has held nothing.
    const list = await heldList().catch(() => null);
    if (list && !outlet.hasChildNodes()) present(list);
  }
  async function hold(list) {
    await holdList(list).catch(() => status.append(notice("A reload will lose this list; download it.")));
    present(list);
  }

  /** The list on show stays until another has rows to take its place. */
  async function start(file, chosen) {
    if (!mayDrop(outlet)) return;
    running.abort();
    const run = (running = new AbortController());
    // The size is checked here, since a browser that is cut off while sending hides the service's refusal.
    if (file.size > mostBytes) return fail(new Error(`${file.name} is over ${mostBytes >> 20} MB; send it in parts`));
    const { method, ...reading } = settings();
    const { list, columns, error } = await annotate(file, method, { ...reading, columns: chosen }, status, run);
    if (run !== running) return;
    const switchedOff = Object.fromEntries(Object.entries(chosen ?? {}).filter(([, choice]) => !choice));
    const read = (choices) => start(file, { ...switchedOff, ...choices });
    if (error?.headings) return show(status, columnsQuestion(error, read));
    const stopped = list.rows.length > 0 && list.rows.length < list.expected;
    const done = `${list.rows.length.toLocaleString("en")} of ${counted(list.expected, "row")}`;
    const report = columnsReport(columns, chosen, read);
    show(status, error && failure(error), stopped && notice(`Stopped after ${done}.`), report);
    if (!list.rows.length) return;
    announce(`${counted(list.rows.length, "row")} annotated`);
    try {
      await (about.lexicon ? openKept(await keepList(list)) : hold(list));
      checker?.element.focus({ preventScroll: true });
    } catch (refusal) {
      status.append(failure(refusal));
      present(list);
    }
  }

  section.querySelector(".to-keep").hidden = Boolean(about.lexicon);
  addEventListener("keydown", (event) => checker?.onkeydown(event));
  return (state) => {
    const wanted = Number(state.list) || undefined;
    if (opening && wanted && wanted !== shownId) return open(wanted);
    if (shownId) restate({ view: "list", list: shownId });
    return (opening ??= about.lexicon ? openKept(wanted).catch(fail) : openHeld());
  };
}
