// An annotated list: its rows, least certain first, and its downloads.

import { link } from "./address.js";
import { badge, definedBy } from "./answer.js";
import { download } from "./api.js";
import { button, counted, failure, gauge, html, markPressed, show } from "./dom.js";
import { downloadButtons } from "./downloads.js";
import { byCertainty, byNumber, hasConfidence, queryOf, resultOf } from "./rows.js";
import { sememeChips } from "./trees.js";

const PAGE_ROWS = 100;
const STATUSES = { known: "known", predicted: "predicted", abstained: "abstained", error: "failed" };

/** With `check(row)`, each row has a button that calls it. Gives the card, and `refresh` for a row that changed. */
export function resultsCard(list, check) {
  const isMeasured = hasConfidence(list.rows);
  const { body, sorters, more, refresh } = pagedRows(list, check, isMeasured);
  const trouble = html("div", {});
  function save(format) {
    show(trouble);
    downloadList(list, format, Boolean(check)).catch((error) => show(trouble, failure(error)));
  }
  const headings = ["Row", "Word", "Sememes", isMeasured ? "Confidence" : "Origin", check && "Decision"];
  const head = headings.filter(Boolean).map((heading) => html("th", { scope: "col" }, heading));
  const element = html(
    "section",
    { class: "card results" },
    html("header", {}, html("div", {}, html("h2", {}, list.name), summary(list)), downloadButtons(save)),
    trouble,
    html("div", { class: "tabs" }, sorters),
    !isMeasured && html("span", { class: "note aside" }, "This method gives no confidence."),
    html("table", {}, html("thead", {}, html("tr", {}, head)), body),
    more,
  );
  return { element, refresh };
}

/** The table's body, and the buttons that sort it and show more of it. */
function pagedRows(list, check, isMeasured) {
  const body = html("tbody", {});
  const more = button("Show more", extend, { class: "quiet more" });
  const orders = { [isMeasured ? "Least certain first" : "Unanswered first"]: byCertainty, "File order": byNumber };
  const sorters = Object.keys(orders).map((order) => html("button", { onclick: ({ target }) => sort(target) }, order));
  let [rows, opened] = [[], null];

  const tableRow = (row) => rowElement(row, list.method, check, row === opened);
  function extend() {
    body.append(...rows.slice(body.rows.length, body.rows.length + PAGE_ROWS).map(tableRow));
    more.hidden = body.rows.length === rows.length;
  }
  function sort(sorter) {
    markPressed(sorters, sorter);
    rows = list.rows.toSorted(orders[sorter.textContent]);
    show(body);
    extend();
  }
  function refresh(row, { isOpen } = {}) {
    const last = opened;
    if (isOpen) opened = row;
    for (const each of [last, row]) body.rows[rows.indexOf(each)]?.replaceWith(tableRow(each));
  }

  sort(sorters[0]);
  return { body, sorters, more, refresh };
}

function downloadList(list, format, isKept) {
  const part = list.rows.length < list.expected ? `-first-${list.rows.length}-of-${list.expected}` : "";
  const name = `${list.name.replace(/\.[^.]*(\.gz)?$/, "")}-sememes${part}.${format}`;
  // Of a kept list, only the service knows every tab's decisions.
  if (isKept) return download(name, `lists/${list.id}/export`, { query: { format } });
  const body = `{"results":[${list.rows.toSorted(byNumber).map(({ line }) => line)}]}`;
  return download(name, "export", { query: { format }, body, type: "application/json" });
}

function summary({ rows, expected }) {
  const counts = Object.entries(STATUSES).flatMap(([status, label]) => {
    const count = rows.filter(({ result }) => result.status === status).length;
    return count ? `${count.toLocaleString("en")} ${label}` : [];
  });
  const part = rows.length < expected && `Only ${rows.length.toLocaleString("en")} of `;
  return html("p", { class: "gloss" }, part, `${counted(expected, "row")}: ${counts.join(", ")}`);
}

function rowElement(row, method, check, isOpen) {
  const result = resultOf(row);
  const { word, definition, lang, confidence, error, sememes } = result;
  const isMeasured = sememes.length > 0 && confidence !== null && confidence < 1;
  const words = { lang: lang === "zh" ? "zh" : "en" };
  const outcome = row.decision?.outcome;
  return html(
    "tr",
    { "aria-current": isOpen },
    html("td", { class: "number" }, `${row.number}`),
    html(
      "th",
      { scope: "row" },
      word ? link(queryOf(row.result, method), { lang }, word) : "—",
      html("p", { class: "note" }, definition, definedBy(result) && ` (${definedBy(result)})`),
    ),
    html("td", { class: "sememes" }, error ? html("span", { class: "cause" }, error) : sememeChips(sememes, words)),
    html("td", { class: "standing" }, isMeasured ? gauge(confidence, "Confidence") : badge(result)),
    check &&
      html(
        "td",
        { class: "decision" },
        button(outcome ?? "Check", () => check(row), { class: `quiet ${outcome ?? ""}` }),
      ),
  );
}
