// The visitor's input: keys, clicks and the focus. A key and its button both call act().

import { keyedContainer, STREAMLIT } from "../streamlit_compat.js";

/** @import { Player } from "./playback.js" */
/** @import { Outline } from "./state.js" */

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
  document.addEventListener("pointerdown", (event) => onPointerDown(player, event), options);
  document.addEventListener("click", (event) => onPageClick(player, event), options);
  player.root.addEventListener("click", (event) => onClick(player, event));
}

/**
 * @param {Player} player
 * @param {Action} action
 * @param {number} [stride] How many steps "back" and "next" move.
 */
function act(player, action, stride = 1) {
  const { source, outline, hasFailed, view } = player.state;
  /** @type {Partial<Record<Action, number>>} */
  const moves = { first: 0, back: view.step - stride, next: view.step + stride, last: Infinity };
  const neverOpened = hasFailed && !outline;
  if (source && neverOpened) {
    void player.open(source); // any key tries again
  } else if (moves[action] !== undefined) {
    player.pause();
    player.goTo(moves[action]);
  } else if (outline) {
    change(player, outline, action);
    player.refresh();
  }
}

/**
 * @param {Player} player
 * @param {Outline} outline
 * @param {Action} action
 */
function change(player, outline, action) {
  const { view, isPlaying } = player.state;
  if (action === "play" && isPlaying) player.pause();
  else if (action === "play") player.play(outline);
  else if (action === "faster") player.shiftSpeed(1);
  else if (action === "slower") player.shiftSpeed(-1);
  else if (action === "jump") player.announce((panel) => panel.onJump?.());
  else if (action === "guess") view.guess = !view.guess;
  else if (action === "present") view.present = !view.present;
  else if (action === "leave") view.present = false;
}

// The keyboard: what each key does, and when it belongs to something else on the page.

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
    document.querySelector(keyedContainer("stage"));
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

// The mouse, or a finger. Buttons come and go with the frames, so the root listens for them all.

/**
 * @param {Player} player
 * @param {PointerEvent} event
 */
function onPointerDown(player, { target }) {
  player.state.byPointer = true;
  const isInside = target instanceof Node && player.root.contains(target);
  if (!isInside) player.reportNow(); // the page must know the step before it acts on the click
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

// Scrolling to the player, and giving it the keyboard's focus.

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
