// The lists that the service keeps beside the user's lexicon, and the lexicon's downloads.

import { call, download, get, post, send } from "./api.js";
import { button, html, show } from "./dom.js";
import { LEXICON_FORMATS } from "./names.js";
import { makeRow, stateOf } from "./rows.js";

export async function keepList({ rows, ...about }) {
  return (await send("lists", { ...about, lines: rows.map(({ line }) => line) })).id;
}

export async function fetchList(id) {
  const { lines, decisions, ...list } = await get(`lists/${id}`);
  const rows = lines.map(makeRow);
  for (const row of rows) row.decision = decisions[row.number] ?? null;
  return { ...list, rows };
}

const TAB = `${Math.random()}`;

/**
 * Opens the row `number`, or the first of it and `orElse` that is free. The list's rows take on the decisions of other
 * tabs. Gives the row that was opened, and those that changed.
 */
export async function visitList(list, number, orElse = []) {
  const seen = Object.fromEntries(list.rows.filter(stateOf).map((row) => [row.number, stateOf(row)]));
  const news = await send(`lists/${list.id}/place`, { number, tab: TAB, or_else: orElse, seen });
  // A row that this tab decided meanwhile is newer than the answer.
  const changed = list.rows.filter((row) => row.number in news.decisions && stateOf(row) === (seen[row.number] ?? ""));
  for (const row of changed) row.decision = news.decisions[row.number];
  return { opened: list.rows.find((row) => row.number === news.number), changed };
}

export const leaveList = ({ id }) =>
  post(`lists/${id}/place`, { number: 0, tab: TAB }, { keepalive: true }).catch(() => {});

/** Gives a function that shows the kept lists with one list chosen, by default the last worked on, and gives its id. */
export function keptLists(holder, lexicon, { open, fail }) {
  const [downloads, auditor] = [lexiconDownloads(lexicon, fail), auditControls(open, fail)];
  return async (wanted) => {
    const { lists } = await get("lists");
    const current = lists.find(({ id }) => id === wanted) ?? lists[0];
    if (wanted && current?.id !== wanted) fail(new Error(`there is no list ${wanted}; was it discarded?`));
    show(holder, current && listPicker(lists, current, lexicon, { open, fail }), downloads, auditor);
    return current?.id;
  };
}

function listPicker(lists, current, lexicon, { open, fail }) {
  const choices = lists.map(({ id, name, added }) => {
    const when = new Date(added).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    return html("option", { value: id, selected: id === current.id ? "" : null }, `${name} (${when})`);
  });
  function discard() {
    if (!confirm(`Put away ${current.name}? The senses that you saved from it stay in ${lexicon}.`)) return;
    call(`lists/${current.id}`, { method: "DELETE" }).then(() => open(), fail);
  }
  function pick({ target }) {
    const id = Number(target.value);
    target.value = current.id;
    open(id);
  }
  const picker = html("select", { onchange: pick }, choices);
  return html("div", { class: "chips" }, html("label", {}, "List ", picker), button("Discard", discard));
}

function lexiconDownloads(lexicon, fail) {
  function save(format) {
    const name = `${lexicon.replace(/\.[^.]*$/, "")}-senses.${format}`;
    download(name, "lexicon/export", { query: { format } }).catch(fail);
  }
  const buttons = Object.entries(LEXICON_FORMATS).map(([format, label]) =>
    button(label, () => save(format), { "aria-label": `Your lexicon as ${label}` }),
  );
  const caption = html("span", {}, "Saving to ", html("strong", {}, lexicon), ". Download it as");
  return html("div", { class: "chips" }, caption, buttons);
}

function auditControls(open, fail) {
  const verdict = html("span", { class: "note", role: "status" });
  const auditor = button("Find doubtful senses", async () => {
    auditor.disabled = true;
    show(verdict, "Checking…");
    try {
      const list = await send("lexicon/check", {});
      show(verdict, !list && "No sense is doubtful.");
      if (list) await open(list.id);
    } catch (error) {
      show(verdict);
      fail(error);
    }
    auditor.disabled = false;
  });
  return html("div", { class: "chips" }, auditor, verdict);
}
