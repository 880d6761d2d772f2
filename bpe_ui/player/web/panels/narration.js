// The sentence about the step. A screen reader reads it out whenever it changes.

import { stepName } from "../reel.js";
import { addElement, fillHtml, fillText, findIn } from "./dom.js";

/** @import { Panel, Player, Verdict } from "../state.js" */

const NARRATION_HTML = `
  <div class="say" role="status" aria-live="polite" aria-atomic="true">
    <span class="unseen"></span>
    <span class="tally" hidden></span>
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
  const tally = findIn(say, ".tally");
  const sentence = findIn(say, ".sentence");
  return {
    onPaint() {
      if (state.isWaiting) return; // the previous verdict stays with the previous sentence
      const { guess, step } = state.view;
      verdict.textContent = guess ? (state.verdicts.get(step)?.words ?? "") : "";
      tally.hidden = !guess || state.verdicts.size === 0;
      tally.textContent = tally.hidden ? "" : scoreOf([...state.verdicts.values()]);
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

/** @param {Verdict[]} verdicts */
function scoreOf(verdicts) {
  const right = verdicts.filter((each) => each.isRight).length;
  return `Score: ${right} of ${verdicts.length}`;
}
