// Putting a player together. To learn how it works, read state.js first.

import { addElement, findIn } from "../dom.js";
import { addControls } from "./controls.js";
import { addCurves } from "./curves.js";
import { listenToInput } from "./input.js";
import { addNarration, addOwnText, addStage } from "./panels.js";
import { Player } from "./playback.js";
import { addRanking } from "./ranking.js";

/** @import { Host } from "./state.js" */

/**
 * The player stays blank until a timeline is opened in it.
 * @param {Element} parent
 * @param {Host} host
 */
export function createPlayer(parent, host) {
  const root = addElement(parent, '<div class="lab player" tabindex="-1"></div>');
  const player = new Player(root, host);

  const { state } = player;
  // The classes tell player.css about the state; no script reads them.
  player.panels.push({
    onOutline: (outline) => root.classList.toggle("charted", Boolean(outline.titles.chart)),
    onFrame: (_frame, step) => root.setAttribute("data-step", String(step)),
    onChange() {
      root.classList.toggle("loading", state.isLoading);
      root.classList.toggle("waiting", state.isWaiting);
      root.classList.toggle("guessing", state.isGuessing);
      root.classList.toggle("forward", state.isForward);
      if (state.outline) root.classList.toggle("presenting", state.view.present && host.isMain);
    },
  });
  // Each panel adds its own element, so this is their order on the page.
  for (const add of [addControls, addNarration, addStage, addRanking, addOwnText, addCurves])
    add(player);
  player.change();
  listenToInput(player);

  const observer = new ResizeObserver(() => redrawIfRestyled(player));
  observer.observe(root);
  observer.observe(findIn(root, ".stage")); // in Present, it takes whatever height the other panels leave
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
