// The keyboard: what each key does, and when it belongs to something else on the page.

import { act } from "../actions.js";
import { reportNow } from "../reports.js";
import { takeFocus } from "./focus.js";

/** @import { Action } from "../actions.js" */
/** @import { Player } from "../state.js" */

/** @type {Partial<Record<string, Action>>} */
const KEYS = {
  ArrowLeft: "back",
  ArrowRight: "next",
  Home: "first",
  End: "last",
  " ": "play",
  g: "jump",
  p: "present",
  "+": "faster",
  "=": "faster",
  "-": "slower",
};

/**
 * A presenter's clicker sends PageUp and PageDown.
 * @type {Partial<Record<string, Action>>}
 */
const PRESENTING_KEYS = { ...KEYS, PageUp: "back", PageDown: "next", Escape: "leave" };

const SHIFT_STRIDE = 10;

const USES_EVERY_KEY =
  "input:not(.scrubber), textarea, select, [data-link], [role=slider], [role=dialog], [role=menu]";
const OPEN_PANEL = "[data-testid=stPopoverButton][aria-expanded=true]";
const USES_SPACE = "button, a, summary, canvas, [role=tab]";
const USES_ARROWS = "canvas, [role=tab], [role=radio]";

/** @param {Player} player */
export function listenToKeys(player) {
  // Capturing lets the player hear a key before the control that has the focus does.
  const options = { capture: true, signal: player.closing.signal };
  document.addEventListener("keydown", (event) => onKey(player, event), options);
}

/**
 * @param {Player} player
 * @param {KeyboardEvent} event
 */
function onKey(player, event) {
  const { state } = player;
  if (event.key === "Tab") {
    state.byPointer = false;
    reportNow(player); // the page must know the step before another of its controls is used
    return;
  }
  if (!isForPlayer(player, event)) return;
  const keys = state.view.present ? PRESENTING_KEYS : KEYS;
  const isCharacter = event.key.length === 1;
  const action = keys[isCharacter ? event.key.toLowerCase() : event.key];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  if (state.byPointer) takeFocus(player);
  act(player, action, event.shiftKey ? SHIFT_STRIDE : 1);
}

/**
 * @param {Player} player
 * @param {KeyboardEvent} event
 */
function isForPlayer({ state, host, root }, event) {
  const { target } = event;
  if (!(target instanceof Element)) return false;
  const focusedPlayer = target.closest(".player");
  const isHeard = focusedPlayer ? focusedPlayer === root : host.isMain;
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
  if (!isHeard || isShortcut || target.closest(USES_EVERY_KEY)) return false;
  if (document.querySelector(OPEN_PANEL)) return false; // Share's link would fall behind
  // A control that was tabbed to keeps its own keys. One that was only clicked gives them up.
  const usesThisKey = target.closest(event.key === " " ? USES_SPACE : USES_ARROWS);
  return state.byPointer || !usesThisKey;
}
