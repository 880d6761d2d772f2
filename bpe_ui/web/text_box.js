// A text area that reports while it is typed in, which Streamlit's own does not. If the page has a
// live picture, that is painted at each key, and the page is told only when the typist pauses.

import { Painter } from "./live/painter.js";
import { textArea } from "./text_area.js";

const LONG_TEXT = 20_000; // characters; too many to cut at every key
const PAUSE_MS = 500;
const SOON_MS = 120; // between reports, when only the page can draw the text

/**
 * @typedef {object} BoxData
 * @property {string} label
 * @property {string} param
 * @property {string} text
 * @property {number} edit The last that the page has heard of, or 0.
 * @property {number} rows
 * @property {unknown} revision
 */

/** @type {WeakMap<HTMLElement, TextBox>} */
const textBoxes = new WeakMap();

/** @param {LabComponent<BoxData>} component */
export default function renderTextBox(component) {
  const { parentElement, data } = component;
  const box = textBoxes.get(parentElement) ?? new TextBox(textArea(parentElement, data.label));
  textBoxes.set(parentElement, box);
  box.update(component);
  return () => {
    textBoxes.delete(parentElement);
    box.closing.abort();
  };
}

/** What lasts from one run of the page to the next. */
class TextBox {
  closing = new AbortController();
  #painter = new Painter(() => this.#reportSoon(), this.closing.signal);
  #area;
  /** @type {LabComponent<BoxData> | undefined} */
  #component;
  #edit = 0;
  #isEdited = false;
  /** @type {{timer: number, since: number, awaitsPause: boolean} | undefined} */
  #unreported;

  /** @param {HTMLTextAreaElement} area */
  constructor(area) {
    this.#area = area;
    area.oninput = () => this.#typed();
    area.onblur = () => this.#report(); // the page must have the text before it acts on a click
    const { signal } = this.closing;
    addEventListener("lab-collect", ({ detail }) => this.#collect(detail), { signal });
  }

  /** @param {LabComponent<BoxData>} component */
  update(component) {
    const [area, data, before] = [this.#area, component.data, this.#component?.data];
    this.#component = component;
    area.rows = data.rows;
    // While a person types, Python's copy is the older one.
    const isLate = data.edit > 0 && data.edit < this.#edit;
    const isBusy = document.activeElement === area || this.#unreported || isLate;
    const isPushed = String(data.revision) !== String(before?.revision);
    if (!isPushed && (isBusy || data.text === before?.text)) return;
    if (area.value !== data.text) this.#painter.forget();
    area.value = data.text;
    this.#isEdited = false;
  }

  get #text() {
    return this.#area.value.toWellFormed();
  }

  #typed() {
    this.#isEdited = true;
    // By the clock, so that a box which is mounted again does not start from 1.
    this.#edit = Math.max(this.#edit + 1, Math.round(performance.now()));
    const edit = { edit: this.#edit, text: this.#text };
    const isPainted = edit.text.length <= LONG_TEXT && this.#painter.show(edit);
    if (!isPainted) this.#reportSoon();
    else if (this.#unreported?.awaitsPause !== false) this.#reportIn(PAUSE_MS, true);
  }

  #reportSoon() {
    if (this.#unreported?.awaitsPause === false) return;
    const waited = this.#unreported ? performance.now() - this.#unreported.since : 0;
    this.#reportIn((this.#area.value.length > LONG_TEXT ? PAUSE_MS : SOON_MS) - waited, false);
  }

  /**
   * @param {number} delay
   * @param {boolean} awaitsPause Whether another key puts it off.
   */
  #reportIn(delay, awaitsPause) {
    clearTimeout(this.#unreported?.timer);
    const timer = setTimeout(() => this.#report(), delay);
    this.#unreported = { timer, since: performance.now(), awaitsPause };
  }

  #report() {
    if (!this.#unreported) return;
    clearTimeout(this.#unreported.timer);
    this.#unreported = undefined;
    const typed = { text: this.#text, edit: this.#edit, sent: Date.now() };
    this.#component?.setStateValue("typed", typed);
  }

  /** @param {Record<string, string>} edits */
  #collect(edits) {
    const data = this.#component?.data;
    if (this.#isEdited && data && this.#area.value !== data.text) edits[data.param] = this.#text;
  }
}
