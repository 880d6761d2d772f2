// The candidates for the next step: as bars, as buttons to guess with, and as a "what if" menu.

import { takeFocus } from "../input/focus.js";
import { BarChart } from "./bars.js";
import { addElement, fillHtml, findIn, setTitle } from "./dom.js";

/** @import { Panel, Player } from "../state.js" */

const RANKING_HTML = `
  <section class="side">
    <header><h2></h2><span class="extra"></span></header>
    <div class="ranking" role="list" aria-label="Bar chart"></div>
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
  const bars = new BarChart(chart);

  whatIf.addEventListener("change", ({ target }) => {
    takeFocus(player);
    if (target instanceof HTMLSelectElement && target.value) host.picked?.(target.value);
  });

  return {
    onOutline(outline) {
      setTitle(section, outline.titles.chart);
    },
    onPaint() {
      // Only when they are asked for, since building them would slow every step.
      fillHtml(guesses, state.view.guess ? (state.shown?.frame.guess ?? "") : "");
    },
    onFrame(frame, step) {
      fillHtml(whatIf, host.picked ? frame.extra : "");
      bars.draw(frame.bars);
      chart.dataset.step = String(step);
    },
    onRedraw() {
      if (section.hidden) return;
      bars.measure();
      if (state.shown) bars.draw(state.shown.frame.bars);
    },
  };
}
