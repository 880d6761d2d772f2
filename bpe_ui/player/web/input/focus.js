// Handing the keyboard and the eye back to the player.

/** @import { Player } from "../state.js" */

const PAGE_HEADER_HEIGHT = 60;

/** @param {Player} player */
export function bringIntoView({ root }) {
  const isScrolledPast = root.getBoundingClientRect().top < PAGE_HEADER_HEIGHT;
  if (isScrolledPast) root.scrollIntoView();
}

/** @param {Player} player */
export function takeFocus(player) {
  player.root.focus({ preventScroll: true });
}

/**
 * A box keeps every key for itself, so it needs a key that leaves it.
 * @param {Player} player
 * @param {HTMLElement} box
 * @param {string[]} keys
 */
export function leaveBoxOn(player, box, keys) {
  box.addEventListener("keydown", ({ key }) => {
    if (keys.includes(key)) takeFocus(player);
  });
}
