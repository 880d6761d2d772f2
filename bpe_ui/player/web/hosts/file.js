// The player in a downloaded walkthrough; bpe_ui/player/walkthrough.py is the other side.

import { escapeText } from "../cutting/chips.js";
import { Cutter } from "../cutting/cutter.js";
import { openReel } from "../loading.js";
import { addElement, findIn } from "../panels/dom.js";
import { createPlayer } from "../player.js";

/** @import { Outline, Source, Texts } from "../reel.js" */
/** @import { Panel, Player } from "../state.js" */

/**
 * Everything that the server would have sent. All but `whyFixed` is gzipped, in base64.
 * @typedef {object} Packed
 * @property {string} plotly
 * @property {string} outline
 * @property {string} view
 * @property {Record<number, string>} frames
 * @property {string} footnotes
 * @property {string | null} cutter What it takes to cut any text, if that can be done exactly.
 * @property {string} whyFixed If it cannot, the reason.
 * @property {Record<number, string>} texts If it cannot, the pictures of one text.
 */

/** @param {Packed} packed */
export async function playFile(packed) {
  function loadPlotly() {
    window.labPlotly ??= unpackPlotly(packed.plotly);
    return window.labPlotly;
  }

  const host = { isMain: true, loadPlotly };
  const player = createPlayer(findIn(document.body, "main"), host);
  player.panels.push(footnotePanel(player, await unpack(packed.footnotes).json()));
  const view = await unpack(packed.view).json();
  await openReel(player, await fileSource(packed), view);
}

/**
 * @param {Packed} packed
 * @returns {Promise<Source>}
 */
async function fileSource(packed) {
  /** @type {Outline} */
  const outline = await unpack(packed.outline).json();
  const cutter = packed.cutter && new Cutter(await unpack(packed.cutter).json());
  if (!cutter) outline.titles.text += " (fixed)";
  return {
    isFixed: !cutter,
    outline: async () => outline,
    frames: (number) => unpack(packed.frames[number]).json(),
    texts: async (number, text) =>
      cutter ? cutTexts(cutter, outline, number, text) : fixedTexts(packed, number),
  };
}

/**
 * Each picture is made only when it is read, so typing cuts the text at one step, not at 32.
 * @param {Cutter} cutter
 * @param {Outline} outline
 * @param {number} number The window.
 * @param {string} text
 * @returns {Texts}
 */
function cutTexts(cutter, outline, number, text) {
  /** @type {string[]} */
  const pictures = [];
  const steps = [...Array(outline.window).keys()];
  for (const place of steps) {
    const get = () => cutter.picture(text, number * outline.window + place);
    Object.defineProperty(pictures, place, { get });
  }
  return { pictures, steps };
}

/**
 * @param {Packed} packed
 * @param {number} number The window.
 * @returns {Promise<Texts>}
 */
async function fixedTexts(packed, number) {
  /** @type {Texts} */
  const { pictures, steps } = await unpack(packed.texts[number]).json();
  const reason = escapeText(packed.whyFixed);
  const note = `<p class="key">The text in this file is fixed, because ${reason}.</p>`;
  return { pictures: pictures.map((picture) => picture + note), steps };
}

/**
 * @param {Player} player
 * @param {string[]} footnotes By step.
 * @returns {Panel}
 */
function footnotePanel(player, footnotes) {
  if (!footnotes.length) return {};
  const line = addElement(player.root, '<p class="aside footnote"></p>');
  findIn(player.root, ".own").after(line);
  return {
    onFrame(_frame, step) {
      line.textContent = footnotes[step];
    },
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
