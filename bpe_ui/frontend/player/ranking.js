// The candidates for the next step: as bars, as buttons to guess with, and as a "what if" menu.

import { addElement, fillHtml, findIn, setTitle } from "../dom.js";
import { BarChart } from "./bars.js";

/** @import { Player } from "./playback.js" */

const RANKING_HTML = `
  <section class="side">
    <header><h2></h2><span class="extra"></span></header>
    <div class="ranking" role="list" aria-label="Bar chart"></div>
    <div class="guesses"></div>
  </section>`;

/** @param {Player} player */
export function addRanking(player) {
  const { state, host } = player;
  const section = addElement(findIn(player.root, ".stage"), RANKING_HTML);
  const whatIf = findIn(section, ".extra");
  const chart = findIn(section, ".ranking");
  const guesses = findIn(section, ".guesses");
  const bars = new BarChart(chart);

  whatIf.addEventListener("change", ({ target }) => {
    if (state.byPointer) player.takeFocus();
    if (target instanceof HTMLSelectElement && target.value) host.picked?.(target.value);
  });

  player.panels.push({
    onOutline(outline) {
      setTitle(section, outline.titles.chart);
    },
    onChange() {
      // Only when they are asked for, since building them would slow every step.
      fillHtml(guesses, state.view.guess ? (state.shown?.guess ?? "") : "");
    },
    onFrame(frame, step) {
      const hadFocus = whatIf.contains(document.activeElement);
      fillHtml(whatIf, host.picked ? frame.extra : "");
      if (hadFocus) (whatIf.querySelector("select") ?? player.root).focus({ preventScroll: true });
      bars.draw(frame.bars);
      chart.dataset.step = String(step);
    },
    onRedraw() {
      if (section.hidden) return;
      bars.measure();
      if (state.shown) bars.draw(state.shown.bars);
    },
  });
}
