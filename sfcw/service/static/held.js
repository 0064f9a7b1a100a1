// Holds a tab's list through a reload, where the service keeps none. It is too large for sessionStorage.

import { makeRow } from "./rows.js";

const [KEY, STORE] = ["sfcw-list", "lists"];
// A tab that was closed leaves its list behind, so only the latest few stay.
const MOST_HELD = 5;

export async function holdList({ rows, ...about }) {
  sessionStorage.removeItem(KEY);
  const lines = rows.map(({ line }) => line);
  const id = await withStore("readwrite", (store) => store.add({ ...about, lines }));
  sessionStorage.setItem(KEY, id);
  await withStore("readwrite", (store) => store.delete(IDBKeyRange.upperBound(id - MOST_HELD)));
}

export async function heldList() {
  const id = Number(sessionStorage.getItem(KEY));
  const { lines, ...about } = (id && (await withStore("readonly", (store) => store.get(id)))) || {};
  return lines && { ...about, rows: lines.map(makeRow) };
}

function withStore(mode, ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(KEY);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { autoIncrement: true });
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
