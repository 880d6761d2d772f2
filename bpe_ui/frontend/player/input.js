// The visitor's input: keys, clicks and the focus. A key and its button both call act().

import { findAs } from "../dom.js";
import { STREAMLIT } from "../streamlit_compat.js";
import { SPEEDS } from "./playback.js";

/** @import { Player } from "./playback.js" */

/**
 * @typedef {"first" | "back" | "next" | "last"} Move
 * @typedef {"play" | "faster" | "slower" | "jump" | "guess" | "present" | "leave"} Change
 * @typedef {Move | Change} Action
 */

/** @param {Player} player */
export function listenToInput(player) {
  // Capturing lets the player hear a key before the control that has the focus does.
  const options = { capture: true, signal: player.closing.signal };
  document.addEventListener("keydown", (event) => onKey(player, event), options);
  document.addEventListener("pointerdown", onPointerDown, options);
  document.addEventListener("click", (event) => onPageClick(player, event), options);
  player.root.addEventListener("click", (event) => onClick(player, event));

  /** @param {Event} event The page must know the step before it acts on a click. */
  function onPointerDown({ target }) {
    player.state.byPointer = true;
    if (!(target instanceof Node && player.root.contains(target))) player.reportNow();
  }
}

/**
 * @param {Player} player
 * @param {Action} action
 * @param {number} [stride] How many steps "back" and "next" move.
 */
function act(player, action, stride = 1) {
  const { source, outline, failure, view, speed, isPlaying } = player.state;
  /** @type {Partial<Record<Action, number>>} */
  const moves = { first: 0, back: view.step - stride, next: view.step + stride, last: Infinity };
  if (source && failure && !outline) return void player.open(source); // any key tries again
  if (moves[action] !== undefined) {
    player.pause();
    return player.goTo(moves[action]);
  }
  if (!outline) return;
  const shifted = SPEEDS[SPEEDS.indexOf(speed) + (action === "faster" ? 1 : -1)] ?? speed;
  if (action === "play" && isPlaying) player.pause();
  else if (action === "play") player.play();
  else if (action === "faster" || action === "slower") player.change({ speed: shifted });
  else if (action === "jump") findAs(HTMLInputElement, player.root, ".jump input").select();
  else if (action === "leave") view.present = false;
  else if (action === "guess" || action === "present") view[action] = !view[action];
  player.refresh();
}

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
const USES_SPACE = "button, a, summary, canvas, [role=tab]";
const USES_ARROWS = "canvas, [role=tab], [role=radio]";

/**
 * @param {Player} player
 * @param {KeyboardEvent} event
 */
function onKey(player, event) {
  const { state } = player;
  if (event.key === "Tab") {
    state.byPointer = false;
    player.reportNow(); // the page must know the step before another of its controls is used
    return;
  }
  if (!isForPlayer(player, event)) return;
  const keys = state.view.present ? PRESENTING_KEYS : KEYS;
  const isCharacter = event.key.length === 1;
  const action = keys[isCharacter ? event.key.toLowerCase() : event.key];
  // Beside a page's own main picture, P presents that, unless the focus is in the player.
  const isPages =
    action === "present" &&
    !state.view.present &&
    !player.root.contains(document.activeElement) &&
    document.querySelector(".st-key-stage");
  if (!action || isPages) return;
  event.preventDefault();
  event.stopPropagation();
  if (state.byPointer) player.takeFocus();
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
  const stepsFromMenu =
    /^Arrow(Left|Right)$/.test(event.key) && target.matches(".menu select, .what-if");
  if (!isHeard || isShortcut || (target.closest(USES_EVERY_KEY) && !stepsFromMenu)) return false;
  // If the step changed while Share is open, its link would show the old step.
  if (document.querySelector(STREAMLIT.openPopoverButton)) return false;
  // A control that was reached with Tab gets its usual keys. After a click, the player gets them.
  const usesThisKey = target.closest(event.key === " " ? USES_SPACE : USES_ARROWS);
  return state.byPointer || !usesThisKey;
}

/**
 * @param {Player} player
 * @param {MouseEvent} event
 */
function onClick(player, { target }) {
  const button = target instanceof Element && target.closest("button");
  if (!button) return;
  const { state } = player;
  const { action, go, verdict, right } = button.dataset;
  if (action) act(player, /** @type {Action} */ (action));
  if (go) {
    player.pause();
    player.goTo(Number(go));
  }
  if (verdict) state.verdicts.set(state.view.step, { words: verdict, isRight: right === "yes" });
  if (go || verdict) {
    player.takeFocus(); // this button is about to go, and the focus would be lost with it
    player.paint();
  }
}

/**
 * A button elsewhere on the page either names a step, or acts on the step that is on screen.
 * @param {Player} player
 * @param {MouseEvent} event
 */
function onPageClick(player, { target }) {
  const button = target instanceof Element && target.closest("button");
  if (!button || button.closest(".player")) return;
  player.reportNow();
  player.pause();
  if (button.dataset.go && player.host.isMain) {
    player.goTo(Number(button.dataset.go));
    bringIntoView(player);
  }
}

const PAGE_HEADER_HEIGHT = 60;

/** @param {Player} player */
export function bringIntoView({ root }) {
  const { top } = root.getBoundingClientRect();
  if (top >= PAGE_HEADER_HEIGHT) return;
  // scrollIntoView would also move a page that has the app in a frame.
  const margin = Number.parseFloat(getComputedStyle(root).scrollMarginTop);
  (root.closest(STREAMLIT.main) ?? window).scrollBy(0, top - margin);
}

/**
 * The player ignores keys that are typed in a box. These keys give it the focus back.
 * @param {Player} player
 * @param {HTMLElement} box
 * @param {string[]} keys
 */
export function leaveBoxOn(player, box, keys) {
  box.addEventListener("keydown", ({ key }) => {
    if (keys.includes(key)) player.takeFocus();
  });
}
