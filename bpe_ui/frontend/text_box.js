// A text area that reports while it is typed in, which Streamlit's own does not. If the page has a
// live picture, that is painted at each key, and the page is told only when the typist pauses.

import { textArea } from "./elements.js";
import { Painter } from "./live_picture.js";
import { lasting } from "./streamlit_compat.js";

const LONG_TEXT = 20_000; // characters; too many to encode at every key
const PAUSE_MS = 500;
const SOON_MS = 120; // between reports, when only the page can draw the text

/**
 * @typedef {object} BoxData
 * @property {string} label
 * @property {string} param
 * @property {string} text
 * @property {[string, string] | null} around The JSON on each side of the text in the parameter.
 * @property {number} edit The number of the last edit that Python has received, or 0.
 * @property {number} rows
 * @property {unknown} revision
 */

class TextBox {
  closing = new AbortController();
  #painter = new Painter(() => this.#reportSoon(), this.closing.signal);
  #area;
  /** @type {LabComponent<BoxData> | undefined} */
  #component;
  #edit = 0;
  #isEdited = false;
  #isAhead = false; // of Python, which has yet to hear of the last edit
  /** @type {{timer: number, since: number, awaitsPause: boolean} | undefined} */
  #unreported;

  /** @param {LabComponent<BoxData>} component */
  constructor({ parentElement, data }) {
    const area = textArea(parentElement, data.label);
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
    textArea(component.parentElement, data.label).rows = data.rows;
    // Do not overwrite what is being typed with Python's older copy of the text.
    this.#isAhead &&= data.edit < this.#edit && data.text !== this.#text;
    if (this.#isAhead) return;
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

  /** The parameter's value, with the text as it is now. */
  get #value() {
    const around = this.#component?.data.around;
    return around ? around.join(JSON.stringify(this.#text)) : this.#text;
  }

  #typed() {
    this.#isEdited = true;
    this.#isAhead = true;
    // Number edits by the clock, so that the numbers still rise if the box is created again.
    this.#edit = Math.max(this.#edit + 1, Math.round(performance.now()));
    const edit = { edit: this.#edit, text: this.#value };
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
   * @param {boolean} awaitsPause Whether the next key press restarts the delay.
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
    if (this.#isEdited && data && this.#area.value !== data.text) edits[data.param] = this.#value;
  }
}

export default lasting(TextBox);
