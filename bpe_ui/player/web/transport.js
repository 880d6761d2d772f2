// Moving through a reel, as the buttons of a tape player do: go to a step, play and pause.

import { fetchAround, paint } from "./frames.js";
import { reportWhenQuiet } from "./reports.js";
import { announce, isPlaying } from "./state.js";

/** @import { Outline } from "./reel.js" */
/** @import { Player } from "./state.js" */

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
