// The bar chart of one frame, in plain HTML. player.css draws it; this only sets the widths.

import { addElement, fillHtml, findIn } from "../dom.js";

/** @import { Bar } from "./outline.js" */

// Lengths are in em.
const LEAST_MARGIN = 6;
const MARGIN_STEP = 3; // margins grow in large steps, so that bars seldom move sideways
const TEXT_GAP = 0.7; // between a text and what it names, with a little to spare
const LABEL_SHARE = 0.42; // of the width, which labels may take however long the notes are
const BAR_SHARE = 0.2; // of the width, at least
const RULER_PIXELS = 100;
const PAIR_JOINT = " + ";

const ROW_HTML = `
  <div role="listitem"><span class="label"></span><span class="track"><i></i><span></span></span></div>`;

export class BarChart {
  /** @type {{row: HTMLElement, label: HTMLElement, bar: HTMLElement, note: HTMLElement}[]} */
  #rows = [];
  #ruler = document.createElement("canvas").getContext("2d");
  #width = 0;

  /** @param {HTMLElement} chart */
  constructor(chart) {
    this.chart = chart;
  }

  /** Reading a size makes the browser lay out the page, so a step never does it. */
  measure() {
    const { fontFamily, fontSize } = getComputedStyle(this.chart);
    this.#width = this.chart.clientWidth / Number.parseFloat(fontSize);
    if (this.#ruler) this.#ruler.font = `${RULER_PIXELS}px ${fontFamily}`;
  }

  /** @param {Bar[]} bars */
  draw(bars) {
    this.#keepRows(bars.length);
    const values = bars.map((bar) => bar.value);
    const lowest = Math.min(0, ...values);
    const span = Math.max(0, ...values) - lowest || 1;
    for (const [place, { label, value, note, kind }] of bars.entries()) {
      const parts = this.#rows[place];
      parts.row.dataset.kind = kind;
      fillHtml(parts.label, tokensApart(label));
      parts.note.textContent = note;
      // A negative score grows leftwards from zero.
      parts.bar.style.marginLeft = shareOfTrack((Math.min(value, 0) - lowest) / span);
      parts.bar.style.width = shareOfTrack(Math.abs(value) / span);
    }
    this.#shareRoom();
  }

  /** @param {number} count */
  #keepRows(count) {
    for (const { row } of this.#rows.splice(count)) row.remove();
    while (this.#rows.length < count) {
      const row = addElement(this.chart, ROW_HTML);
      const [label, bar, note] = [".label", "i", "i + span"].map((part) => findIn(row, part));
      this.#rows.push({ row, label, bar, note });
    }
  }

  /** Puts each note at the end of its bar. With too little room, it goes above a thinner bar. */
  #shareRoom() {
    const width = this.#width;
    const widestNote = this.#widest("note");
    const notes = marginFor(widestNote);
    const labelRoom = Math.max(width * LABEL_SHARE, width * (1 - BAR_SHARE) - notes);
    const labels = Math.min(marginFor(this.#widest("label")), labelRoom);
    const isStacked = labels > width * (1 - BAR_SHARE) - notes;
    const noteSize = isStacked ? Math.min(1, (width - labels) / (widestNote + TEXT_GAP)) : 1;
    const { style } = this.chart;
    this.chart.toggleAttribute("data-stacked", isStacked);
    style.setProperty("--labels", `${labels}em`);
    style.setProperty("--notes", `${isStacked ? 0 : notes}em`);
    style.setProperty("--note-size", `${noteSize}em`);
  }

  /** @param {"label" | "note"} part */
  #widest(part) {
    const texts = this.#rows.map((row) => row[part].textContent ?? "");
    const widths = texts.map((text) => this.#ruler?.measureText(text).width ?? 0);
    return Math.max(0, ...widths) / RULER_PIXELS;
  }
}

/** @param {number} textWidth */
function marginFor(textWidth) {
  return Math.max(LEAST_MARGIN, Math.ceil((textWidth + TEXT_GAP) / MARGIN_STEP) * MARGIN_STEP);
}

/** @param {number} share */
function shareOfTrack(share) {
  return `calc((100% - var(--notes)) * ${share.toFixed(4)})`;
}

/**
 * Each token has a box and a direction of its own. So a pair reads from left to right in any
 * script, and still reads as a pair when its longer token is shortened to fit.
 * @param {string} label Escaped.
 */
function tokensApart(label) {
  return label
    .split(PAIR_JOINT)
    .map((token) => `<bdi>${token}</bdi>`)
    .join(`<span>${PAIR_JOINT}</span>`);
}
