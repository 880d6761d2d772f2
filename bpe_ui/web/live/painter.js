// Fetches the picture of a text as it is typed, and paints it over the page's own.
//
// Edits are numbered. Each place that Python draws (live/picture.py) says which edit it shows, and
// so does each answer. Whichever comes last, the place ends up with the higher number.

import { askServer } from "../server.js";
import { Bearings } from "./bearings.js";

/** @typedef {{edit: number, text: string}} Edit */
/** @typedef {Edit & {parts: Record<string, string>}} Answer */

/** @returns {HTMLElement[]} */
function livePlaces() {
  return [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-live]"))];
}

/**
 * Did the page draw this place for an earlier text?
 * @param {HTMLElement} place
 * @param {Edit} than
 */
function isOlder(place, than) {
  return Number(place.dataset.edit) < than.edit;
}

export class Painter {
  /** @type {Edit | undefined} The newest, until the page has drawn it. */
  #wanted;
  /** @type {Answer | undefined} */
  #answer;
  /** @type {Edit & {request: AbortController} | undefined} One at a time, so keys never queue up. */
  #asking;
  /** @type {WeakMap<HTMLElement, Answer>} */
  #painted = new WeakMap();
  #places = livePlaces();
  #bearings;
  #onFailure;

  /**
   * @param {() => void} onFailure The page must draw the text instead.
   * @param {AbortSignal} closing
   */
  constructor(onFailure, closing) {
    this.#onFailure = onFailure;
    this.#bearings = new Bearings(closing);
    // An observer is called before the next frame, so an old picture is never seen.
    const watcher = new MutationObserver(() => this.#afterRun());
    watcher.observe(document.body, { childList: true, subtree: true });
    closing.addEventListener("abort", () => {
      watcher.disconnect();
      this.forget();
    });
  }

  /**
   * @param {Edit} edit
   * @returns {boolean} Whether the page has a picture to paint.
   */
  show(edit) {
    if (this.#places.length === 0) return false;
    this.#wanted = edit;
    if (!this.#asking) this.#ask();
    return true;
  }

  /** From now on, whatever the page draws is right. */
  forget() {
    this.#asking?.request.abort();
    this.#wanted = this.#answer = this.#asking = undefined;
  }

  async #ask() {
    const [wanted, ticket] = [this.#wanted, this.#places[0]?.dataset.ticket];
    this.#asking?.request.abort();
    this.#asking = undefined;
    if (!wanted || !ticket) return;
    const request = new AbortController();
    this.#asking = { ...wanted, request };
    const options = { method: "POST", body: wanted.text, signal: request.signal };
    const parts = await askServer(`typed/${ticket}`, options)
      .then((response) => response.json())
      .catch(() => undefined);
    if (request.signal.aborted) return;
    this.#asking = undefined;
    if (!parts) return this.#onFailure();
    this.#answer = { ...wanted, parts };
    if (this.#wanted !== wanted) this.#ask();
    this.#paint();
  }

  #paint() {
    const answer = this.#answer;
    for (const place of this.#places) {
      const html = answer?.parts[place.dataset.live ?? ""];
      if (!answer || !html || !isOlder(place, answer)) continue;
      if (this.#painted.get(place) !== answer) place.innerHTML = html;
      this.#painted.set(place, answer);
    }
    this.#bearings.restore();
  }

  #afterRun() {
    const [before, places] = [this.#places, livePlaces()];
    this.#places = places;
    if (places.every((place) => before.includes(place))) return;
    this.#paint();
    /** @param {Edit | undefined} edit */
    const isAhead = (edit) => edit && places.some((place) => isOlder(place, edit));
    if (!isAhead(this.#wanted)) this.forget();
    // The run may have changed the tokenizer, or overtaken a request that hangs.
    else if (this.#asking ? !isAhead(this.#asking) : this.#answer) this.#ask();
  }
}
