// From a step to its frame: which windows to fetch, and what to show with those that are here.

import { announce } from "./state.js";

/** @import { Outline } from "./reel.js" */
/** @import { Player, State } from "./state.js" */

/**
 * Asks for the step's own window first, and then for those that the visitor may reach next.
 * @param {State} state
 * @param {Outline} outline
 */
export function fetchAround(state, outline) {
  const { step } = state.view;
  const ahead = Math.min(step + outline.window, outline.last);
  const behind = step - outline.window / 2;
  const steps = [step, ahead, behind].filter((each) => each >= outline.first);
  const numbers = steps.map((each) => locate(outline, each).number);
  state.frames?.want(numbers);
  state.texts?.want(numbers);
}

/**
 * Shows the view's step. Until its frame is here, the previous frame stays on show.
 * @param {Player} player
 */
export function paint(player) {
  const { state } = player;
  const { outline, view } = state;
  if (!outline) return;
  const { number, place } = locate(outline, view.step);
  const frame = openingAtStep(state)?.frame ?? state.frames?.get(number)?.[place];
  const isNew = frame && frame !== state.shown?.frame;

  state.isWaiting = !frame;
  if (frame) {
    const asksForGuess = view.guess && Boolean(frame.guess);
    state.isGuessing = asksForGuess && !state.verdicts.has(view.step);
    state.isLoading = false;
    state.shown = { step: view.step, frame };
  }
  announce(player, (panel) => panel.onPaint?.(outline));
  if (isNew) announce(player, (panel) => panel.onFrame?.(frame, view.step));
}

/**
 * The visitor's text as it is cut at the view's step, if that has arrived.
 * @param {State} state
 * @param {Outline} outline
 */
export function textPicture(state, outline) {
  const { number, place } = locate(outline, state.view.step);
  const texts = state.texts?.get(number);
  if (texts) return texts.pictures[texts.steps[place]];
  const opening = openingAtStep(state);
  return opening?.text === state.view.text ? opening.picture : undefined;
}

/** @param {State} state */
function openingAtStep({ source, view }) {
  return source?.opening?.step === view.step ? source.opening : undefined;
}

/**
 * Which window a step travels in, and its place there.
 * @param {Outline} outline
 * @param {number} step
 */
function locate(outline, step) {
  return { number: Math.floor(step / outline.window), place: step % outline.window };
}
