// The sentence about the step. A screen reader reads it out whenever it changes.

import { stepName } from "../reel.js";
import { addElement, fillHtml, fillText, findIn } from "./dom.js";

/** @import { Panel, Player } from "../state.js" */

const NARRATION_HTML = `
  <div class="say" role="status" aria-live="polite" aria-atomic="true">
    <span class="unseen"></span>
    <b class="verdict"></b><span class="sentence"></span>
    <span class="ask">Which pair is merged next? Pick one.</span>
  </div>`;

/**
 * @param {Player} player
 * @param {Element} parent
 * @returns {Panel}
 */
export function narrationPanel({ state }, parent) {
  const say = addElement(parent, NARRATION_HTML);
  const spokenStep = findIn(say, ".unseen");
  const verdict = findIn(say, ".verdict");
  const sentence = findIn(say, ".sentence");
  return {
    onPaint() {
      if (state.isWaiting) return; // the previous verdict stays with the previous sentence
      const { guess, step } = state.view;
      verdict.textContent = guess ? (state.verdicts.get(step) ?? "") : "";
    },
    onFrame(frame, step) {
      if (state.outline) spokenStep.textContent = `${stepName(state.outline, step)}. `;
      fillHtml(sentence, frame.say);
    },
    onFailure(message) {
      fillText(sentence, message);
    },
  };
}
