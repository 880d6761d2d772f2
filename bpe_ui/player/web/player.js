// Putting a player together, and taking it apart. A host starts here; a reader, in state.js.

import { listenToKeys } from "./input/keys.js";
import { listenToPointer } from "./input/pointer.js";
import { controlPanels } from "./panels/controls.js";
import { curvesPanel } from "./panels/curves.js";
import { addElement, findIn } from "./panels/dom.js";
import { keyPanel } from "./panels/key.js";
import { narrationPanel } from "./panels/narration.js";
import { ownTextPanel } from "./panels/own_text.js";
import { queuePanel } from "./panels/queue.js";
import { rankingPanel } from "./panels/ranking.js";
import { rootPanel } from "./panels/root.js";
import { wordsPanel } from "./panels/words.js";
import { cancelReport } from "./reports.js";
import { announce, initialState } from "./state.js";
import { pause } from "./transport.js";

/** @import { Host, Player } from "./state.js" */

/**
 * The player stays blank until a reel is opened in it.
 * @param {Element} parent
 * @param {Host} host
 */
export function createPlayer(parent, host) {
  /** @type {Player} */
  const player = {
    state: initialState(),
    host,
    root: addElement(parent, '<div class="lab player" tabindex="-1"></div>'),
    panels: [],
    closing: new AbortController(),
  };
  addPanels(player);
  listenToKeys(player);
  listenToPointer(player);
  watchSize(player);
  return player;
}

/** @param {Player} player */
export function closePlayer(player) {
  pause(player);
  cancelReport(player.state);
  player.closing.abort();
  announce(player, (panel) => panel.onClose?.());
  player.root.remove();
}

/**
 * The curves are drawn at a fixed size and in fixed colours, and the bars measure their room.
 * @param {Player} player
 */
export function redrawIfRestyled(player) {
  const { state, root } = player;
  const width = root.clientWidth; // 0 while the player is hidden
  const chartHeight = findIn(root, ".ranking").clientHeight;
  const textColour = getComputedStyle(root).color;
  const style = `${width} ${chartHeight} ${textColour}`;
  if (width && style !== state.drawnFor) announce(player, (panel) => panel.onRedraw?.());
  state.drawnFor = style;
}

/**
 * Each panel adds its own element, so this is their order on the page.
 * @param {Player} player
 */
function addPanels(player) {
  const { root, panels } = player;
  panels.push(rootPanel(player), ...controlPanels(player, root), narrationPanel(player, root));
  panels.push(queuePanel(root));
  const stage = addElement(root, '<div class="stage"></div>');
  panels.push(wordsPanel(stage), rankingPanel(player, stage));
  panels.push(keyPanel(root), ownTextPanel(player, root), curvesPanel(player, root));
}

/** @param {Player} player */
function watchSize(player) {
  const observer = new ResizeObserver(() => redrawIfRestyled(player));
  observer.observe(player.root);
  player.closing.signal.addEventListener("abort", () => observer.disconnect());
}
