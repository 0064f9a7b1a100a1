// Sends a file to be annotated, and shows how far that has come.

import { call, lines } from "./api.js";
import { button, counted, html, show } from "./dom.js";
import { makeRow } from "./rows.js";

/** Gives the list, its `columns`, and the `error` that ended it early, if any. The rows that were done are kept. */
export async function annotate(file, method, reading, holder, run) {
  const [bar, count] = [html("progress", { "aria-label": "Rows done" }), html("span", { class: "note" }, "Reading…")];
  const stop = button("Stop", () => run.abort());
  show(holder, html("div", { class: "card running" }, html("strong", {}, file.name), count, stop, bar));
  const list = { name: file.name, method: method.name, notes: "", expected: 0, rows: [] };
  let columns = [];
  try {
    const query = { ...method.query, ...reading, columns: reading.columns && JSON.stringify(reading.columns) };
    const response = await call("annotate", {
      query,
      body: await contentOf(file),
      type: "application/octet-stream",
      signal: run.signal,
    });
    list.notes = decodeURIComponent(response.headers.get("X-Notes") ?? "");
    columns = JSON.parse(decodeURIComponent(response.headers.get("X-Columns") ?? "[]"));
    bar.max = list.expected = Number(response.headers.get("X-Rows"));
    for await (const group of lines(response)) {
      for (const line of group) list.rows.push(makeRow(line, list.rows.length));
      bar.value = list.rows.length;
      show(count, `${list.rows.length.toLocaleString("en")} of ${counted(list.expected, "row")}`);
    }
    // A proxy may end a broken stream as if it were whole.
    if (list.rows.length !== list.expected) throw new Error("the answer was cut short on its way here");
    return { list, columns };
  } catch (error) {
    return { list, columns, error: run.signal.aborted ? null : error };
  }
}

/** A browser does not read a file that has changed since it was chosen. In a request, that looks like an outage. */
const contentOf = (file) =>
  file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} has changed or moved since you chose it; choose it again`);
  });

/** A file may be dropped anywhere on the page. */
export function watchDrops(zone, take) {
  const hasFile = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragleave", () => zone.classList.remove("ready"));
  addEventListener("dragover", (event) => {
    if (!hasFile(event)) return;
    event.preventDefault();
    zone.classList.add("ready");
  });
  addEventListener("drop", (event) => {
    if (!hasFile(event)) return;
    event.preventDefault();
    zone.classList.remove("ready");
    take(event.dataTransfer.files[0]);
  });
}
