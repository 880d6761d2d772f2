// The player's simple panels. The controls and the two kinds of chart have files of their own.

import { addElement, fillHtml, fillText, findAs, findIn, setTitle } from "../dom.js";
import { leaveBoxOn } from "./input.js";
import { stepName } from "./outline.js";
import { RowFitter } from "./rows.js";

/** @import { Player } from "./playback.js" */

const VIEW_POINT = 0.7; // of the width, since what leads to the marked place is on its left
const NARRATION_HTML = `
  <div class="say" role="status" aria-live="polite" aria-atomic="true">
    <span class="unseen"></span>
    <span class="tally" hidden></span>
    <b class="verdict"></b><span class="sentence"></span>
    <span class="ask">Which pair is merged next? Pick one.</span>
  </div>`;
const STAGE_HTML = `
  <div class="stage"><section class="main">
    <header><h2></h2><span class="status"></span></header>
    <div class="body" tabindex="0"></div>
  </section></div>`;
const OWN_TEXT_HTML = `
  <section class="own">
    <label><h2></h2><textarea rows="2" dir="auto" spellcheck="false"></textarea></label>
    <div class="cut" tabindex="0"></div>
  </section>`;

/** @param {Player} player The sentence about the step. A screen reader reads out each change. */
export function addNarration({ state, root, panels }) {
  const say = addElement(root, NARRATION_HTML);
  const queue = addElement(root, '<p class="note queue" aria-live="polite"></p>');
  const [tally, sentence] = [findIn(say, ".tally"), findIn(say, ".sentence")];
  panels.push({
    onChange() {
      fillText(queue, state.queueNotice);
      if (state.failure) fillText(sentence, state.failure);
      if (state.isWaiting) return; // the previous verdict stays with the previous sentence
      const { verdicts, view } = state;
      const right = [...verdicts.values()].filter((each) => each.isRight).length;
      fillText(findIn(say, ".verdict"), (view.guess && verdicts.get(view.step)?.words) || "");
      tally.hidden = !view.guess || verdicts.size === 0;
      fillText(tally, tally.hidden ? "" : `Score: ${right} of ${verdicts.size}`);
    },
    onFrame(frame, step) {
      if (state.outline) fillText(findIn(say, ".unseen"), `${stepName(state.outline, step)}. `);
      fillHtml(sentence, frame.say);
    },
  });
}

/** @param {Player} player The main picture, and the key to its marks. */
export function addStage({ state, root, panels }) {
  const section = findIn(addElement(root, STAGE_HTML), ".main");
  const key = addElement(root, '<div class="marks"></div>');
  const body = findIn(section, ".body");
  const rows = new RowFitter(body, () => state.isGuessing);
  let wasGuessing = false;
  panels.push({
    onOutline(outline) {
      setTitle(section, outline.titles.main);
      fillHtml(key, outline.key);
    },
    onChange() {
      if (state.isGuessing !== wasGuessing) rows.fitSoon();
      wasGuessing = state.isGuessing;
    },
    onFrame(frame) {
      fillText(findIn(section, ".status"), frame.status);
      fillHtml(body, frame.main);
      keepInView(body);
      rows.fitSoon();
    },
    onRedraw() {
      keepInView(body);
      rows.startAgain();
    },
  });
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

/** @param {Player} player The visitor's own text, and how it is encoded at this step. */
export function addOwnText(player) {
  const { state } = player;
  const section = addElement(player.root, OWN_TEXT_HTML);
  const box = findAs(HTMLTextAreaElement, section, "textarea");
  const cut = findIn(section, ".cut");

  box.addEventListener("input", () => {
    state.hasTyped = true;
    player.setText(box.value.toWellFormed()); // half of an emoji cannot be sent as UTF-8
    player.refresh();
  });
  leaveBoxOn(player, box, ["Escape"]);
  cut.addEventListener("click", ({ target }) => {
    const more = target instanceof Element && target.closest("button")?.dataset.append;
    if (!more) return;
    cut.focus({ preventScroll: true }); // the button is about to go
    box.value += more;
    box.dispatchEvent(new Event("input"));
  });

  player.panels.push({
    onOutline(outline) {
      setTitle(section, outline.titles.text);
      box.readOnly = Boolean(state.source?.isFixed);
    },
    onChange() {
      // Writing to the box while the visitor types in it could move the caret.
      if (box.value !== state.view.text) box.value = state.view.text;
      const picture = player.textPicture();
      if (picture !== undefined) fillHtml(cut, picture);
    },
  });
}
