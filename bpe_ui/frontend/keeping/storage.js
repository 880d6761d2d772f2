// Where a session is kept. sessionStorage belongs to one tab, and ends with it.
// It is too small for files, so those go in IndexedDB, under the session's random id.
// An embedded player stores nothing: it could overwrite the full app's work.

import { appRoot, isEmbedded } from "../server.js";

/**
 * @typedef {object} Stored
 * @property {{id: string, page: string}} copy What bpe_ui/state/restoring.py made.
 * @property {Record<string, string>} edits What the page had yet to tell the server.
 * @property {string} draft A typed corpus that is short enough for the tab's storage.
 * @property {number} saved The time of saving. A page also saves just before it closes.
 */

/** @typedef {{files: Map<string, Blob>, draft: string}} Bulk */

const KEPT_MS = 7 * 24 * 60 * 60 * 1000; // nothing tells us when a tab is closed

/** One host can have several labs, each under a path of its own. */
function storageKey() {
  return `bpe-lab-visit${appRoot().pathname.slice(0, -1)}`;
}

/** @returns {Record<string, string>} The lab's code by step, which outlives the tab. */
export function readCode() {
  try {
    return JSON.parse(localStorage.getItem(`${storageKey()}-code`) ?? "{}").code ?? {};
  } catch {
    return {};
  }
}

/** @param {Record<string, string>} code Returns whether it could be stored. */
export function writeCode(code) {
  try {
    localStorage.setItem(`${storageKey()}-code`, JSON.stringify({ version: 1, code }));
    return true;
  } catch {
    return false;
  }
}

/** @returns {Stored | null} */
export function readStored() {
  if (isEmbedded()) return null;
  try {
    return JSON.parse(sessionStorage.getItem(storageKey()) ?? "null");
  } catch {
    return null; // the first write will fail too, and say so
  }
}

/**
 * Throws where storage is denied or full.
 * @param {Stored | null} stored
 */
export function writeStored(stored) {
  if (isEmbedded()) return;
  if (stored) sessionStorage.setItem(storageKey(), JSON.stringify(stored));
  else sessionStorage.removeItem(storageKey());
}

/**
 * @param {string} id
 * @returns {Promise<Bulk | undefined>}
 */
export function readBulk(id) {
  return inDatabase((store) => store.get(id));
}

/**
 * @param {string} id
 * @param {Bulk | null} bulk
 */
export function writeBulk(id, bulk) {
  return inDatabase((store) =>
    bulk ? store.put({ ...bulk, written: Date.now() }, id) : store.delete(id),
  );
}

/** Deletes the files of sessions that nobody has come back to. */
export function deleteExpiredFiles() {
  return inDatabase((store) => {
    const old = store.index("written").getAllKeys(IDBKeyRange.upperBound(Date.now() - KEPT_MS));
    old.onsuccess = () => {
      for (const id of old.result) store.delete(id);
    };
    return old;
  });
}

/**
 * @param {(store: IDBObjectStore) => IDBRequest} act
 * @returns {Promise<any>} The request's result, once it is safely written.
 */
function inDatabase(act) {
  if (isEmbedded()) return Promise.resolve();
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("bpe-lab", 1);
    opening.onupgradeneeded = () =>
      opening.result.createObjectStore("visits").createIndex("written", "written");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("visits", "readwrite");
      const request = act(transaction.objectStore("visits"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close(); // closing waits for the transaction to end
    };
  });
}
