// The player in a downloaded walkthrough; bpe_ui/player/walkthrough.py is the other side.

import { openReel } from "../loading.js";
import { findIn } from "../panels/dom.js";
import { createPlayer } from "../player.js";

/** @import { Source } from "../reel.js" */

/**
 * Everything that the server would have sent. Each string is gzipped, in base64.
 * @typedef {object} Packed
 * @property {string} plotly
 * @property {string} outline
 * @property {string} view
 * @property {Record<number, string>} frames
 * @property {Record<number, string>} texts
 */

/** @param {Packed} packed */
export async function playFile(packed) {
  const host = { isMain: true, plotly: unpackPlotly(packed.plotly) };
  const player = createPlayer(findIn(document.body, "main"), host);
  const view = await unpack(packed.view).json();
  await openReel(player, fileSource(packed), view);
}

/**
 * @param {Packed} packed
 * @returns {Source}
 */
function fileSource(packed) {
  return {
    isFixed: true,
    outline: () => unpack(packed.outline).json(),
    frames: (number) => unpack(packed.frames[number]).json(),
    texts: (number) => unpack(packed.texts[number]).json(),
  };
}

/** @param {string} base64 */
async function unpackPlotly(base64) {
  const script = document.createElement("script");
  script.textContent = await unpack(base64).text();
  document.head.append(script); // which runs it
  return window.Plotly;
}

/**
 * A Response can be read as text or as JSON.
 * @param {string} base64
 */
function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const zipped = new Blob([bytes]).stream();
  return new Response(zipped.pipeThrough(new DecompressionStream("gzip")));
}
