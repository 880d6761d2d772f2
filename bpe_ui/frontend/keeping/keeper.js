// The browser keeps a copy of the session, and hands it back to a server that has forgotten it:
// after a reload, a closed laptop or a restart. bpe_ui/state/restoring.py is the other side.

import { hideToast, showToast } from "../elements.js";
import { askServer, markSeen, outerWindow, ServerError, showQuery } from "../server.js";
import { isConnected, watchConnection } from "../streamlit_compat.js";
import {
  deleteExpiredFiles,
  readBulk,
  readStored,
  writeBulk,
  writeCode,
  writeStored,
} from "./storage.js";

/** @import { Stored } from "./storage.js" */

/** @typedef {LabComponent<{ticket: string, copy: Stored["copy"], digests: string[]}>} Mount */

const SHORT_DRAFT = 200_000; // characters
const CLOCK_SLACK_MS = 50;
const RETRY_MS = 2000;
const DENIED = "This browser does not let the page store your work, so a reload will lose it.";

/** @param {Mount} mount */
export default function renderKeeper(mount) {
  window.labKeeper ??= new Keeper(mount);
  window.labKeeper.follow(mount);
}

export class Keeper {
  /** The corpus that is being typed. */
  draft = "";
  /** @type {Stored["copy"] | null} */
  #copy = null;
  /** @type {Map<string, Blob>} By digest. */
  #files = new Map();
  /** @type {Stored | null} What was stored before a reload, until the server has it back. */
  #reloaded = null;
  /** @type {Promise<void>} Work on the files, one piece after another. */
  #queue = Promise.resolve();
  #handedTo = "";
  #hasWarned = false;
  #isCleared = false;

  /** @param {Mount} mount */
  constructor(mount) {
    this.mount = mount;
    const stored = readStored();
    if (stored && isReturning(stored)) this.#resume(stored);
    else if (stored) this.#enqueue(() => writeBulk(stored.copy.id, null));
    this.#enqueue(deleteExpiredFiles);

    // Streamlit reconnects by itself, but does not check that the server still has the session.
    watchConnection(() => this.#connectionChanged());
    addEventListener("pagehide", () => this.#save());
    document.addEventListener("visibilitychange", () => this.#save());
    // Save the files again, so that they do not expire. A duplicate tab may also have replaced them.
    addEventListener("focus", () => this.#enqueue(() => this.#saveBulk()));
    document.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.matches("[data-start-again]"))
        void this.#startAgain();
    });
  }

  /**
   * Called at each run of the page.
   * @param {Mount} mount
   */
  follow(mount) {
    this.mount = mount;
    const { ticket, copy } = mount.data;
    const isForgotten = this.#copy !== null && this.#copy.id !== copy.id;
    if (isForgotten) {
      if (this.#handedTo !== ticket) this.#enqueue(() => this.#handBack(ticket));
      this.#handedTo = ticket;
      return;
    }
    this.#copy = copy;
    this.#reloaded = null;
    if (history.state?.labVisit !== copy.id) history.replaceState({ labVisit: copy.id }, "");
    showReconnecting(false);
    this.#save();
    this.#enqueue(() => this.#fetchFiles());
  }

  /** @param {string} draft */
  setDraft(draft) {
    const isLong = Math.max(draft.length, this.draft.length) > SHORT_DRAFT;
    this.draft = draft;
    this.#save();
    if (!isLong) return;
    this.#enqueue(async () => {
      if (draft === this.draft) await this.#saveBulk(); // otherwise a newer draft is in the queue
    });
  }

  /** @param {Stored} stored */
  #resume(stored) {
    this.#reloaded = stored;
    this.#copy = stored.copy;
    this.draft = stored.draft;
    showReconnecting(true, { hidesPage: true }); // hide the page until it is restored
    this.#enqueue(async () => {
      const bulk = await readBulk(stored.copy.id);
      this.#files = bulk?.files ?? new Map();
      this.draft ||= bulk?.draft ?? "";
    });
  }

  #connectionChanged() {
    // The message goes on reconnecting, but comes back if the server has lost the session.
    showReconnecting(!isConnected() || this.#copy?.id !== this.mount.data.copy.id);
    this.#tellServer();
  }

  /** Says which session this is, which also makes the server run the page. */
  #tellServer() {
    this.mount.setStateValue("held", { id: this.#copy?.id ?? null, sent: Date.now() });
  }

  /** @param {string} ticket */
  async #handBack(ticket) {
    showReconnecting(true);
    /** @type {(name: string, body: BodyInit) => Promise<unknown>} */
    const send = (name, body) => askServer(`visit/${ticket}/${name}`, { method: "PUT", body });
    try {
      for (const [digest, file] of this.#files) await send(digest, file);
      const edits = this.#reloaded?.edits ?? collectEdits();
      await send("copy", JSON.stringify({ ...this.#copy, edits }));
      this.#tellServer();
    } catch (error) {
      // If the server has no room for the files, the rest of the session can still come back.
      if (error instanceof ServerError && error.status === 413) this.#files = new Map();
      setTimeout(() => {
        if (this.#handedTo === ticket) this.#enqueue(() => this.#handBack(ticket));
      }, RETRY_MS);
    }
  }

  /** Fetches the uploads that the copy names. A failed fetch is tried again at the next run. */
  async #fetchFiles() {
    const { ticket, copy, digests } = this.mount.data;
    const isCurrent =
      digests.length === this.#files.size && digests.every((d) => this.#files.has(d));
    if (isCurrent || copy.id !== this.#copy?.id) return;
    const files = new Map();
    for (const digest of digests) {
      const held = this.#files.get(digest);
      files.set(digest, held ?? (await (await askServer(`visit/${ticket}/${digest}`)).blob()));
    }
    this.#files = files;
    await this.#saveBulk();
  }

  #save() {
    if (!this.#copy || this.#isCleared) return;
    const draft = this.draft.length > SHORT_DRAFT ? "" : this.draft;
    try {
      const stored = this.#reloaded ?? { copy: this.#copy, edits: collectEdits(), draft };
      writeStored({ ...stored, saved: Date.now() });
    } catch {
      this.#warn();
    }
  }

  async #saveBulk() {
    if (!this.#copy || this.#isCleared) return;
    const draft = this.draft.length > SHORT_DRAFT ? this.draft : "";
    const bulk = this.#files.size || draft ? { files: this.#files, draft } : null;
    await writeBulk(this.#copy.id, bulk).catch(() => bulk && this.#warn());
  }

  #warn() {
    if (!this.#hasWarned) showToast("storage", DENIED);
    this.#hasWarned = true;
  }

  async #startAgain() {
    this.#isCleared = true;
    writeCode({});
    markSeen(false); // the next student may be new
    try {
      writeStored(null);
      await writeBulk(this.#copy?.id ?? "", null);
    } catch {
      // Where storage is denied, there is nothing to clear.
    }
    showQuery("");
    location.replace(location.pathname);
  }

  /** @param {() => Promise<unknown>} work A failure must not hold up what comes after. */
  #enqueue(work) {
    const ignore = () => {};
    this.#queue = this.#queue.then(work).then(ignore, ignore);
  }
}

/**
 * Did the visitor reload or go Back? Then the history entry holds the session's id. A link
 * makes a new entry, which has none.
 * @param {Stored} stored
 */
function isReturning(stored) {
  // The id is lost if the address changes during a reload, or if the outer page makes our frame
  // again. So also accept any reload that began just as the session was saved.
  const { performance } = outerWindow();
  const [arrival] = performance.getEntriesByType("navigation");
  const isReload = arrival && "type" in arrival && arrival.type === "reload";
  const wasOnShow = stored.saved > performance.timeOrigin - CLOCK_SLACK_MS;
  return history.state?.labVisit === stored.copy.id || (isReload && wasOnShow);
}

function collectEdits() {
  /** @type {Record<string, string>} */
  const edits = {};
  dispatchEvent(new CustomEvent("lab-collect", { detail: edits }));
  return edits;
}

/**
 * The message that is shown while the page cannot reach its server.
 * @param {boolean} isShown
 * @param {{hidesPage?: boolean}} [options]
 */
function showReconnecting(isShown, { hidesPage = false } = {}) {
  if (isShown) showToast("reconnecting", "Reconnecting…", { closable: false });
  else hideToast("reconnecting");
  if (hidesPage || !isShown) document.body.classList.toggle("lab-restoring", hidesPage);
}
