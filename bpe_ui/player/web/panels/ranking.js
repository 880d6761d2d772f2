// The candidates for the next step: as bars, as buttons to guess with, and as a "what if" menu.

import { takeFocus } from "../input/focus.js";
import { drawBars } from "./bars.js";
import { addElement, fillHtml, findIn, setTitle } from "./dom.js";

/** @import { Panel, Player } from "../state.js" */

const RANKING_HTML = `
  <section class="side">
    <header><h2></h2><span class="extra"></span></header>
    <div class="ranking" role="img" aria-label="Bar chart"></div>
    <div class="guesses"></div>
  </section>`;

/**
 * @param {Player} player
 * @param {Element} parent
 * @returns {Panel}
 */
export function rankingPanel(player, parent) {
  const { state, host } = player;
  const section = addElement(parent, RANKING_HTML);
  const whatIf = findIn(section, ".extra");
  const chart = findIn(section, ".ranking");
  const guesses = findIn(section, ".guesses");
  let isDrawDue = false;

  whatIf.addEventListener("change", ({ target }) => {
    takeFocus(player);
    if (target instanceof HTMLSelectElement && target.value) host.picked?.(target.value);
  });

  // Words are painted first. The chart follows with the newest frame, skipping any it missed.
  function drawSoon() {
    if (isDrawDue || !state.plotly || !state.outline) return;
    isDrawDue = true;
    afterNextPaint(drawNewest);
  }

  function drawNewest() {
    isDrawDue = false;
    const { plotly, outline, shown } = state;
    if (!plotly || !shown || !outline?.titles.chart || !chart.isConnected) return;
    void drawBars(plotly, chart, shown.frame.bars);
    chart.dataset.step = String(shown.step);
  }

  return {
    onOutline(outline) {
      setTitle(section, outline.titles.chart);
    },
    onFrame(frame) {
      fillHtml(whatIf, host.picked ? frame.extra : "");
      fillHtml(guesses, frame.guess);
      drawSoon();
    },
    onRedraw: drawSoon,
    onClose() {
      state.plotly?.purge(chart);
    },
  };
}

/**
 * An animation frame runs just before the browser paints, so a timer set there runs just after.
 * @param {() => void} task
 */
function afterNextPaint(task) {
  requestAnimationFrame(() => setTimeout(task));
}
