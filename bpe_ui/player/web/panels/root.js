// The player's outer element. Its classes tell player.css about the state; no script reads them.

/** @import { Panel, Player } from "../state.js" */

/**
 * @param {Player} player
 * @returns {Panel}
 */
export function rootPanel({ state, host, root }) {
  function showProgress() {
    root.classList.toggle("loading", state.isLoading);
    root.classList.toggle("waiting", state.isWaiting);
    root.classList.toggle("guessing", state.isGuessing);
  }

  showProgress();
  return {
    onOutline(outline) {
      root.classList.toggle("charted", Boolean(outline.titles.chart));
    },
    onPaint() {
      root.classList.toggle("forward", state.isForward);
      root.classList.toggle("presenting", state.view.present && host.isMain);
      showProgress();
    },
    onFrame(_frame, step) {
      root.dataset.step = String(step);
    },
    onFailure: showProgress,
  };
}
