// What the visitor can ask for by name. A key and its button do the same thing through act().

import { openReel } from "./loading.js";
import { announce, isPlaying } from "./state.js";
import { goTo, pause, play, refresh, shiftSpeed } from "./transport.js";

/** @import { Outline } from "./reel.js" */
/** @import { Player } from "./state.js" */

/**
 * @typedef {"first" | "back" | "next" | "last"} Move
 * @typedef {"play" | "faster" | "slower" | "jump" | "guess" | "present" | "leave"} Change
 * @typedef {Move | Change} Action
 */

/** @type {Record<Move, (step: number, stride: number) => number>} */
const MOVES = {
  first: () => 0,
  back: (step, stride) => step - stride,
  next: (step, stride) => step + stride,
  last: () => Infinity,
};

/** @type {Record<Change, (player: Player, outline: Outline) => void>} */
const CHANGES = {
  play: (player, outline) => (isPlaying(player.state) ? pause(player) : play(player, outline)),
  faster: (player) => shiftSpeed(player, 1),
  slower: (player) => shiftSpeed(player, -1),
  jump: (player) => announce(player, (panel) => panel.onJump?.()),
  guess({ state }) {
    state.view.guess = !state.view.guess;
  },
  present({ state }) {
    state.view.present = !state.view.present;
  },
  leave({ state }) {
    state.view.present = false;
  },
};

/**
 * @param {Player} player
 * @param {Action} action
 * @param {number} [stride] How many steps "back" and "next" move.
 */
export function act(player, action, stride = 1) {
  const { source, outline, failure, view } = player.state;
  const neverOpened = failure !== null && !outline;
  if (source && neverOpened) {
    void openReel(player, source); // any key tries again
  } else if (isMove(action)) {
    pause(player);
    goTo(player, MOVES[action](view.step, stride));
  } else if (outline) {
    CHANGES[action](player, outline);
    refresh(player);
  }
}

/**
 * @param {string} name
 * @returns {name is Action}
 */
export function isAction(name) {
  return isMove(name) || Object.hasOwn(CHANGES, name);
}

/**
 * @param {string} name
 * @returns {name is Move}
 */
function isMove(name) {
  return Object.hasOwn(MOVES, name);
}
