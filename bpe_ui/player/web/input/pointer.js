// The mouse, or a finger. Buttons come and go with the frames, so the root listens for them all.

import { act, isAction } from "../actions.js";
import { paint } from "../frames.js";
import { reportNow } from "../reports.js";
import { goTo, pause } from "../transport.js";
import { bringIntoView, takeFocus } from "./focus.js";

/** @import { Player } from "../state.js" */

/** @param {Player} player */
export function listenToPointer(player) {
  const options = { capture: true, signal: player.closing.signal };
  document.addEventListener("pointerdown", (event) => onPointerDown(player, event), options);
  document.addEventListener("click", (event) => onPageClick(player, event), options);
  player.root.addEventListener("click", (event) => onClick(player, event));
}

/**
 * @param {Player} player
 * @param {PointerEvent} event
 */
function onPointerDown(player, { target }) {
  player.state.byPointer = true;
  const isInside = target instanceof Node && player.root.contains(target);
  if (!isInside) reportNow(player); // the page must know the step before it acts on the click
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
  if (action && isAction(action)) act(player, action);
  if (go) {
    pause(player);
    goTo(player, Number(go));
  }
  if (verdict) state.verdicts.set(state.view.step, { words: verdict, isRight: right === "yes" });
  if (go || verdict) {
    takeFocus(player); // this button is about to go, and the focus would be lost with it
    paint(player);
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
  reportNow(player);
  pause(player);
  if (button.dataset.go && player.host.isMain) {
    goTo(player, Number(button.dataset.go));
    bringIntoView(player);
  }
}
