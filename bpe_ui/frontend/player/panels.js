// The player's simple panels. The controls and the two kinds of chart have files of their own.

import { addElement, fillHtml, fillText, findAs, findIn, setTitle } from "../dom.js";
import { leaveBoxOn } from "./input.js";
import { RowFitter } from "./rows.js";
import { stepName } from "./state.js";

/** @import { Player } from "./playback.js" */
/** @import { Panel, Verdict } from "./state.js" */

// The player's outer element. Its classes tell player.css about the state; no script reads them.

/**
 * @param {Player} player
 * @returns {Panel}
 */
export function rootPanel({ state, host, root }) {
  function showProgress() {
    root.classList.toggle("loading", state.isLoading);
    root.classList.toggle("waiting", state.isWaiting);
    root.classList.toggle("guessing", state.isGuessing);
  }

  showProgress();
  return {
    onOutline(outline) {
      root.classList.toggle("charted", Boolean(outline.titles.chart));
    },
    onPaint() {
      root.classList.toggle("forward", state.isForward);
      root.classList.toggle("presenting", state.view.present && host.isMain);
      showProgress();
    },
    onFrame(_frame, step) {
      root.dataset.step = String(step);
    },
    onOpening: showProgress,
    onFailure: showProgress,
  };
}

// The sentence about the step. A screen reader reads it out whenever it changes.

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

// Why a step is late, while its frames wait in the server's queue.

/**
 * @param {Element} parent
 * @returns {Panel}
 */
export function queuePanel(parent) {
  const line = addElement(parent, '<p class="note queue" aria-live="polite"></p>');
  return {
    onOutline() {
      line.textContent = "";
    },
    onQueue(notice) {
      line.textContent = notice;
    },
  };
}

// The main picture: the corpus's words as tokens, or whatever else a timeline draws there.

const VIEW_POINT = 0.7; // of the width, since what leads to the marked place is on its left

const WORDS_HTML = `
  <section class="main">
    <header><h2></h2><span class="status"></span></header>
    <div class="body" tabindex="0"></div>
  </section>`;

/**
 * @param {Player} player
 * @param {Element} parent
 * @returns {Panel}
 */
export function wordsPanel({ state }, parent) {
  const section = addElement(parent, WORDS_HTML);
  const status = findIn(section, ".status");
  const body = findIn(section, ".body");
  const rows = new RowFitter(body, () => state.isGuessing);
  let wasGuessing = false;
  return {
    onOutline(outline) {
      setTitle(section, outline.titles.main);
    },
    onPaint() {
      if (state.isGuessing !== wasGuessing) rows.fitSoon();
      wasGuessing = state.isGuessing;
    },
    onFrame(frame) {
      status.textContent = frame.status;
      fillHtml(body, frame.main);
      keepInView(body);
      rows.fitSoon();
    },
    onRedraw() {
      keepInView(body);
      rows.startAgain();
    },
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

// What the marks in the frames mean.

/**
 * @param {Element} parent
 * @returns {Panel}
 */
export function keyPanel(parent) {
  const line = addElement(parent, '<div class="marks"></div>');
  return { onOutline: (outline) => fillHtml(line, outline.key) };
}

// The visitor's own text, and how it is encoded at this step.

const OWN_TEXT_HTML = `
  <section class="own">
    <label><h2></h2><textarea rows="2" dir="auto" spellcheck="false"></textarea></label>
    <div class="cut" tabindex="0"></div>
  </section>`;

/**
 * @param {Player} player
 * @param {Element} parent
 * @returns {Panel}
 */
export function ownTextPanel(player, parent) {
  const { state } = player;
  const section = addElement(parent, OWN_TEXT_HTML);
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

  return {
    onOutline(outline) {
      setTitle(section, outline.titles.text);
      box.readOnly = Boolean(state.source?.isFixed);
    },
    onText() {
      // Writing to the box while the visitor types in it could move the caret.
      if (box.value !== state.view.text) box.value = state.view.text;
    },
    onPaint(outline) {
      const picture = player.textPicture(outline);
      if (picture !== undefined) fillHtml(cut, picture);
    },
  };
}
