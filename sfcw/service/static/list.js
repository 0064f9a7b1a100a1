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
  const view = new ListView(section, about);
  return (state) => view.enter(Number(state.list) || undefined);
}

class ListView {
  #running = new AbortController();
  #checker = null;
  /** The loading of the first list, which happens once. */
  #opening = null;
  #shownId = null;
  #fail = (error) => show(this.#status, failure(error));
  #section;
  #about;
  #status;
  #outlet;
  #settings;
  #showKeptLists;

  constructor(section, about) {
    [this.#section, this.#about] = [section, about];
    [this.#status, this.#outlet] = [section.querySelector(".status"), section.querySelector(".outlet")];
    this.#settings = intake(section, about, (file, chosen) => this.#start(file, chosen));
    const actions = { open: (id) => this.#open(id), fail: this.#fail };
    this.#showKeptLists = keptLists(section.querySelector(".kept-lists"), about.lexicon, actions);
    section.querySelector(".to-keep").hidden = Boolean(about.lexicon);
    addEventListener("keydown", (event) => this.#checker?.onkeydown(event));
  }

  /** `wanted` is the id of the list that the address names, if it names one. */
  enter(wanted) {
    if (this.#opening && wanted && wanted !== this.#shownId) return this.#open(wanted);
    if (this.#shownId) restate({ view: "list", list: this.#shownId });
    return (this.#opening ??= this.#about.lexicon ? this.#openKept(wanted).catch(this.#fail) : this.#openHeld());
  }

  #open(id) {
    if (!mayDrop(this.#outlet)) return null;
    show(this.#status);
    return this.#openKept(id).catch(this.#fail);
  }

  #present(list) {
    const isKept = list?.id !== undefined;
    const table = list && resultsCard(list, isKept && ((row) => this.#checker.open(row)));
    list?.rows.sort(byCertainty);
    this.#checker?.close();
    this.#shownId = list?.id;
    restate({ view: "list", list: this.#shownId });
    this.#checker = isKept ? new RowChecker(list, table.refresh) : null;
    this.#section.classList.toggle("answered", Boolean(list));
    show(this.#outlet, list?.notes && notice(`Note: ${list.notes}`), this.#checker?.element, table?.element);
    return this.#checker?.ready;
  }

  async #openKept(wanted) {
    const id = await this.#showKeptLists(wanted);
    await this.#present(id && (await fetchList(id)));
  }

  async #openHeld() {
    // A browser that forbids storage has held nothing.
    const list = await heldList().catch(() => null);
    if (list && !this.#outlet.hasChildNodes()) this.#present(list);
  }

  async #hold(list) {
    await holdList(list).catch(() => this.#status.append(notice("A reload will lose this list; download it.")));
    this.#present(list);
  }

  /** The list on show stays until another has rows to take its place. */
  async #start(file, chosen) {
    if (!mayDrop(this.#outlet)) return;
    this.#running.abort();
    const run = (this.#running = new AbortController());
    // The size is checked here, since a browser that is cut off while sending hides the service's refusal.
    const most = this.#about.limits.upload_bytes;
    if (file.size > most) return this.#fail(new Error(`${file.name} is over ${most >> 20} MB; send it in parts`));
    const { method, ...reading } = this.#settings();
    const { list, columns, error } = await annotate(file, method, { ...reading, columns: chosen }, this.#status, run);
    if (run !== this.#running) return;
    const switchedOff = Object.fromEntries(Object.entries(chosen ?? {}).filter(([, choice]) => !choice));
    const read = (choices) => this.#start(file, { ...switchedOff, ...choices });
    if (error?.headings) return show(this.#status, columnsQuestion(error, read));
    const stopped = list.rows.length > 0 && list.rows.length < list.expected;
    const done = `${list.rows.length.toLocaleString("en")} of ${counted(list.expected, "row")}`;
    const report = columnsReport(columns, chosen, read);
    show(this.#status, error && failure(error), stopped && notice(`Stopped after ${done}.`), report);
    if (list.rows.length) await this.#keep(list);
  }

  /** A list that the service refuses to keep is still shown. */
  async #keep(list) {
    announce(`${counted(list.rows.length, "row")} annotated`);
    try {
      await (this.#about.lexicon ? this.#openKept(await keepList(list)) : this.#hold(list));
      this.#checker?.element.focus({ preventScroll: true });
    } catch (refusal) {
      this.#status.append(failure(refusal));
      this.#present(list);
    }
  }
}
