// Playing a timeline: opening it, moving through it, showing its frames and reporting the step.

import { announce, isPlaying } from "./state.js";
import { Windows } from "./windows.js";

/** @import { Outline, Player, Source, State, View } from "./state.js" */

export const SPEEDS = [0.5, 1, 2, 5, 20];

/**
 * The step changes at once, whether or not its frame is here, so that no key press is lost.
 * @param {Player} player
 * @param {number} step
 * @param {{report?: boolean}} [options] A move that the host asked for needs no report.
 */
export function goTo(player, step, { report = true } = {}) {
  const { state, host } = player;
  const { outline, view } = state;
  if (!outline) {
    view.step = Math.max(step, 0); // the last step is not known yet
    return;
  }
  const target = clamp(step, outline.first, outline.last);
  state.isForward = target === view.step + 1;
  view.step = target;
  announce(player, (panel) => panel.onStep?.(outline));
  fetchAround(state, outline);
  paint(player);
  host.moved?.();
  if (report) reportWhenQuiet(player);
}

/**
 * Shows and reports a change to the view that left its step as it was.
 * @param {Player} player
 * @param {{report?: boolean}} [options]
 */
export function refresh(player, options) {
  goTo(player, player.state.view.step, options);
}

/**
 * @param {Player} player
 * @param {Outline} outline
 */
export function play(player, outline) {
  const isAtEnd = player.state.view.step >= outline.last;
  if (isAtEnd) goTo(player, outline.first);
  scheduleTick(player, outline);
  announce(player, (panel) => panel.onPlayOrPause?.());
}

/** @param {Player} player */
export function pause(player) {
  const { state } = player;
  if (!isPlaying(state)) return;
  clearTimeout(state.playTimer);
  state.playTimer = undefined;
  announce(player, (panel) => panel.onPlayOrPause?.());
}

/**
 * @param {Player} player
 * @param {number} speed
 */
export function setSpeed(player, speed) {
  player.state.speed = speed;
  announce(player, (panel) => panel.onSpeed?.());
}

/**
 * @param {Player} player
 * @param {number} notches How far to move along SPEEDS.
 */
export function shiftSpeed(player, notches) {
  const notch = SPEEDS.indexOf(player.state.speed) + notches;
  setSpeed(player, SPEEDS[clamp(notch, 0, SPEEDS.length - 1)]);
}

/**
 * @param {Player} player
 * @param {Outline} outline
 */
function scheduleTick(player, outline) {
  const { state } = player;
  state.playTimer = setTimeout(() => tick(player, outline), 1000 / state.speed);
}

/**
 * @param {Player} player
 * @param {Outline} outline
 */
function tick(player, outline) {
  const { state } = player;
  // Playing never skips a step that the visitor has not seen, or has not answered.
  const isHeldUp = state.isWaiting || state.isGuessing;
  if (!isHeldUp) goTo(player, state.view.step + 1);
  if (state.view.step < outline.last) {
    scheduleTick(player, outline);
  } else {
    pause(player);
    refresh(player);
  }
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

// Putting a timeline or a text into the player, and what happens when one does not arrive.

const NO_ANSWER = "The server is not answering. This page carries on when it is back.";

/**
 * The panels keep showing the previous timeline until this one arrives, so nothing flashes.
 * @param {Player} player
 * @param {Source} source
 * @param {Partial<View>} [view] What it leaves out stays as it is.
 */
export async function openTimeline(player, source, view = {}) {
  const { state } = player;
  forgetTimeline(player);
  state.source = source;
  Object.assign(state.view, view);

  const sent = await source.outline().catch((error) => failIfCurrent(player, source, error));
  const isReplaced = source !== state.source;
  if (!sent || isReplaced) return;

  const outline = { first: 0, ...sent };
  state.outline = outline;
  state.frames = windowsFor(player, source.frames);
  announce(player, (panel) => panel.onOutline?.(outline));
  setText(player, state.view.text);
  goTo(player, state.view.step, { report: false });
  announce(player, (panel) => panel.onRedraw?.());
}

/**
 * Drops the pictures of the previous text. The next move fetches those of this one.
 * @param {Player} player
 * @param {string} text
 */
export function setText(player, text) {
  const { state } = player;
  const { source, outline } = state;
  state.view.text = text;
  announce(player, (panel) => panel.onText?.());
  if (!source || !outline?.titles.text) return;
  state.texts = windowsFor(player, (number) => source.texts(number, text));
}

/**
 * @param {Player} player
 * @param {unknown} error
 */
function fail(player, error) {
  const { state } = player;
  const message = explain(error);
  pause(player);
  state.failure = message;
  state.shown = null; // so the next frame replaces the message, even if it is the same frame
  state.isLoading = false;
  state.isWaiting = false;
  state.isGuessing = false;
  announce(player, (panel) => panel.onFailure?.(message));
}

/**
 * Ignores the failure if another timeline has been opened since.
 * @param {Player} player
 * @param {Source | null} source
 * @param {unknown} error
 */
function failIfCurrent(player, source, error) {
  if (source === player.state.source) fail(player, error);
}

/** @param {unknown} error */
function explain(error) {
  if (error instanceof TypeError) return NO_ANSWER; // how fetch says that nothing answered
  return error instanceof Error ? error.message : String(error);
}

/** @param {Player} player */
function forgetTimeline(player) {
  const { state } = player;
  pause(player);
  cancelReport(state);
  state.outline = null;
  state.frames = null;
  state.texts = null;
  state.failure = null;
  state.shown = null;
  state.verdicts.clear();
  state.isWaiting = true; // what is still on show must not pass for the new timeline
  announce(player, (panel) => panel.onOpening?.());
}

/**
 * @template Content
 * @param {Player} player
 * @param {(number: number) => Promise<Content>} load
 */
function windowsFor(player, load) {
  const { source } = player.state;
  return new Windows(
    load,
    () => paint(player),
    (error) => failIfCurrent(player, source, error),
  );
}

// From a step to its frame: which windows to fetch, and what to show with those that are here.

/**
 * Asks for the step's own window first, and then for those that the visitor may reach next.
 * @param {State} state
 * @param {Outline} outline
 */
function fetchAround(state, outline) {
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
 * The visitor's text as it is encoded at the view's step, if that has arrived.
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
 * Which window holds a step, and the step's place in it.
 * @param {Outline} outline
 * @param {number} step
 */
function locate(outline, step) {
  return { number: Math.floor(step / outline.window), place: step % outline.window };
}

// Telling the host where the player is. A report reruns the page, so it waits for a quiet moment.

const QUIET_MS = 400;

/** @param {Player} player */
function reportWhenQuiet(player) {
  const { state } = player;
  cancelReport(state);
  if (isPlaying(state)) return;
  state.reportTimer = setTimeout(() => reportNow(player), QUIET_MS);
}

/**
 * Does nothing if the host already knows the view.
 * @param {Player} player
 */
export function reportNow({ state, host }) {
  const hasNews = state.reportTimer !== undefined || isPlaying(state);
  if (!hasNews) return;
  cancelReport(state);
  host.settled?.({ ...state.view }, state.hasTyped);
  state.hasTyped = false;
}

/** @param {State} state */
export function cancelReport(state) {
  clearTimeout(state.reportTimer);
  state.reportTimer = undefined;
}
