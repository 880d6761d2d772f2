// Handing the keyboard and the eye back to the player.

/** @import { Player } from "../state.js" */

const PAGE_HEADER_HEIGHT = 60;

/** @param {Player} player */
export function bringIntoView({ root }) {
  const { top } = root.getBoundingClientRect();
  if (top >= PAGE_HEADER_HEIGHT) return;
  // scrollIntoView would also move a page that has the app in a frame.
  const margin = Number.parseFloat(getComputedStyle(root).scrollMarginTop);
  (root.closest("[data-testid=stMain]") ?? window).scrollBy(0, top - margin);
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
