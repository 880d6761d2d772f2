// Putting a player together. To learn how it works, read state.js first.

import { addElement, findIn } from "../dom.js";
import { controlsPanel } from "./controls.js";
import { curvesPanel } from "./curves.js";
import { listenToInput } from "./input.js";
import {
  keyPanel,
  narrationPanel,
  ownTextPanel,
  queuePanel,
  rootPanel,
  wordsPanel,
} from "./panels.js";
import { Player } from "./playback.js";
import { rankingPanel } from "./ranking.js";

/** @import { Host } from "./state.js" */

/**
 * The player stays blank until a timeline is opened in it.
 * @param {Element} parent
 * @param {Host} host
 */
export function createPlayer(parent, host) {
  const root = addElement(parent, '<div class="lab player" tabindex="-1"></div>');
  const player = new Player(root, host);

  // Each panel adds its own element, so this is their order on the page.
  const { panels } = player;
  panels.push(rootPanel(player), controlsPanel(player, root), narrationPanel(player, root));
  panels.push(queuePanel(root));
  const stage = addElement(root, '<div class="stage"></div>');
  panels.push(wordsPanel(player, stage), rankingPanel(player, stage));
  panels.push(keyPanel(root), ownTextPanel(player, root), curvesPanel(player, root));

  listenToInput(player);
  const observer = new ResizeObserver(() => redrawIfRestyled(player));
  observer.observe(root);
  observer.observe(stage); // in Present, it takes whatever height the other panels leave
  player.closing.signal.addEventListener("abort", () => observer.disconnect());
  return player;
}

/**
 * The charts do not follow CSS, so they are drawn again when the size or the theme changes.
 * @param {Player} player
 */
export function redrawIfRestyled(player) {
  const { state, root } = player;
  const width = root.clientWidth; // 0 while the player is hidden
  const chartHeight = findIn(root, ".ranking").clientHeight;
  const textColour = getComputedStyle(root).color;
  const style = `${width} ${chartHeight} ${textColour}`;
  if (width && style !== state.drawnFor) player.announce((panel) => panel.onRedraw?.());
  state.drawnFor = style;
}
