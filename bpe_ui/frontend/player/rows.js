// Keeps the rows of the main picture in sight. They shrink to fit their box. If they would become
// too small to read, the box scrolls to the rows of this step, and says how many others there are.

import { addElement } from "../dom.js";

const ROWS = ".word, tbody tr";
const OF_THIS_STEP = ".chip:is(.left, .gone, .yours)"; // to be merged or pruned
const SHRINK = 0.96;
const LEAST_SHARE = 0.7; // of the size of the player's other text
const LEAST_PIXELS = 13;
const SLACK_PIXELS = 2;

export class RowFitter {
  /** It only falls from step to step, so that the rows do not jump between two sizes. */
  #scale = 1;
  #request = 0;

  /**
   * @param {HTMLElement} body The box that holds the rows.
   * @param {() => boolean} isGuessing Scrolling to the pair would then give the answer away.
   */
  constructor(body, isGuessing) {
    this.body = body;
    this.isGuessing = isGuessing;
    this.more = addElement(body.parentElement ?? body, '<button class="more" hidden></button>');
    this.more.addEventListener("click", () => this.#turnPage());
    body.addEventListener("scroll", () => this.#countHidden());
  }

  /** For another timeline, or a box of another size. */
  startAgain() {
    this.#setScale(1);
    this.fitSoon();
  }

  /** Measuring lays out the page, so it waits until every panel has drawn the step. */
  fitSoon() {
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame(() => this.#fit());
  }

  #fit() {
    const { body, more } = this;
    const overflows = () => body.scrollHeight > body.clientHeight;
    more.hidden = true;
    while (overflows() && this.#canShrink()) this.#setScale(this.#scale * SHRINK);
    if (!overflows()) return;
    more.hidden = false;
    body.scrollTop = 0;
    if (!this.isGuessing()) this.#showThisStep();
    this.#countHidden();
  }

  /** @param {number} scale */
  #setScale(scale) {
    this.#scale = scale;
    this.body.style.setProperty("--scale", String(scale));
  }

  #canShrink() {
    const row = this.body.querySelector(ROWS);
    const least = Math.max(LEAST_PIXELS, LEAST_SHARE * fontPixels(this.body.parentElement));
    return fontPixels(row) * SHRINK >= least;
  }

  /** Shows the first of the step's rows, and as many of the others as there is room for. */
  #showThisStep() {
    const rows = this.#rows().filter((row) => row.querySelector(OF_THIS_STEP));
    if (rows.length === 0) return;
    const box = this.body.getBoundingClientRect();
    const places = rows.map((row) => row.getBoundingClientRect());
    const toFirst = Math.min(...places.map(({ top }) => top)) - box.top;
    const toLast = Math.max(...places.map(({ bottom }) => bottom)) - box.bottom;
    this.body.scrollTop = Math.min(toFirst, toLast);
  }

  #countHidden() {
    const box = this.body.getBoundingClientRect();
    const places = this.#rows().map((row) => row.getBoundingClientRect());
    const counts = {
      above: places.filter(({ top }) => top < box.top - SLACK_PIXELS).length,
      below: places.filter(({ bottom }) => bottom > box.bottom + SLACK_PIXELS).length,
    };
    this.more.textContent = Object.entries(counts)
      .filter(([, count]) => count > 0)
      .map(([side, count]) => `${count} more ${count === 1 ? "row" : "rows"} ${side}`)
      .join(", ");
  }

  /** Goes down by a boxful, and from the end back to the top. */
  #turnPage() {
    const { scrollTop, scrollHeight, clientHeight } = this.body;
    const isAtEnd = scrollTop + clientHeight >= scrollHeight - SLACK_PIXELS;
    this.body.scrollTop = isAtEnd ? 0 : scrollTop + clientHeight;
  }

  #rows() {
    return [...this.body.querySelectorAll(ROWS)];
  }
}

/** @param {Element | null} element */
function fontPixels(element) {
  return element ? Number.parseFloat(getComputedStyle(element).fontSize) : 0;
}
