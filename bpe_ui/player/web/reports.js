// Telling the host where the player is. A report reruns the page, so it waits for a quiet moment.

import { isPlaying } from "./state.js";

/** @import { Player, State } from "./state.js" */

const QUIET_MS = 400;

/** @param {Player} player */
export function reportWhenQuiet(player) {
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
  host.rested?.({ ...state.view }, state.hasTyped);
  state.hasTyped = false;
}

/** @param {State} state */
export function cancelReport(state) {
  clearTimeout(state.reportTimer);
  state.reportTimer = undefined;
}
