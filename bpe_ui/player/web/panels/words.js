// The main picture: the corpus's words as they are cut, or whatever else a reel draws there.

import { addElement, fillHtml, findIn, setTitle } from "./dom.js";

/** @import { Panel } from "../state.js" */

const VIEW_POINT = 0.7; // of the width, since what leads to the marked place is on its left

const WORDS_HTML = `
  <section class="main">
    <header><h2></h2><span class="status"></span></header>
    <div class="body" tabindex="0"></div>
  </section>`;

/**
 * @param {Element} parent
 * @returns {Panel}
 */
export function wordsPanel(parent) {
  const section = addElement(parent, WORDS_HTML);
  const status = findIn(section, ".status");
  const body = findIn(section, ".body");
  return {
    onOutline(outline) {
      setTitle(section, outline.titles.main);
    },
    onFrame(frame) {
      status.textContent = frame.status;
      fillHtml(body, frame.main);
      keepInView(body);
    },
    onRedraw: () => keepInView(body),
  };
}

/**
 * Scrolls a wide picture sideways to the place that it marks. The page itself never moves.
 * @param {Element} body
 */
function keepInView(body) {
  const place = body.querySelector("[data-in-view]");
  const scroller = place?.closest(".scroll");
  if (!place || !scroller) return;
  const along = place.getBoundingClientRect().left - scroller.getBoundingClientRect().left;
  scroller.scrollLeft += along - scroller.clientWidth * VIEW_POINT;
}
