// Holds a tab's list through a reload, where the service keeps none. It is too large for sessionStorage.

import { makeRow } from "./rows.js";

const [KEY, STORE] = ["sfcw-list", "lists"];
// A closed tab leaves its list behind. Any list older than this is deleted when another is stored.
const HELD_MILLISECONDS = 24 * 60 * 60 * 1000;

/** A list's key is the time at which it was held. */
export async function holdList({ rows, ...about }) {
  const [previous, id] = [Number(sessionStorage.getItem(KEY)), Date.now()];
  sessionStorage.removeItem(KEY);
  await withStore("readwrite", (store) => {
    store.delete(previous);
    store.delete(IDBKeyRange.upperBound(id - HELD_MILLISECONDS));
    return store.add({ ...about, lines: rows.map(({ line }) => line) }, id);
  });
  sessionStorage.setItem(KEY, id);
}

export async function heldList() {
  const id = Number(sessionStorage.getItem(KEY));
  const { lines, ...about } = (id && (await withStore("readonly", (store) => store.get(id)))) || {};
  return lines && { ...about, rows: lines.map(makeRow) };
}

function withStore(mode, ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(KEY);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, mode);
      const request = ask(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}
