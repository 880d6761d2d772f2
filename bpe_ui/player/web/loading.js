// Putting a reel or a text into the player, and what happens when one does not arrive.

import { paint } from "./frames.js";
import { cancelReport } from "./reports.js";
import { announce } from "./state.js";
import { goTo, pause } from "./transport.js";
import { Windows } from "./windows.js";

/** @import { Source } from "./reel.js" */
/** @import { Player, View } from "./state.js" */

const NO_ANSWER = "The server is not answering. This page carries on when it is back.";

/**
 * The panels keep showing the previous reel until this one arrives, so nothing flashes.
 * @param {Player} player
 * @param {Source} source
 * @param {Partial<View>} [view] What it leaves out stays as it is.
 */
export async function openReel(player, source, view = {}) {
  const { state } = player;
  forgetReel(player);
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
export function fail(player, error) {
  const { state } = player;
  const message = explain(error);
  pause(player);
  state.failure = message;
  state.shown = null; // so the next frame replaces the message, even if it is the same frame
  state.isLoading = false;
  state.isGuessing = false;
  announce(player, (panel) => panel.onFailure?.(message));
}

/**
 * A late failure of a reel that has since been replaced is no news.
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
function forgetReel(player) {
  const { state } = player;
  pause(player);
  cancelReport(state);
  state.outline = null;
  state.frames = null;
  state.texts = null;
  state.failure = null;
  state.shown = null;
  state.verdicts.clear();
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
