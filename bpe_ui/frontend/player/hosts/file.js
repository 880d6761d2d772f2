// The player in a downloaded walkthrough; bpe_ui/player/walkthrough.py is the other side.

import { addElement, escapeText, findIn } from "../../dom.js";
import { createPlayer } from "../player.js";
import { ReplayEncoder } from "../replay/picture.js";

/** @import { Outline, Source, Texts } from "../outline.js" */

/**
 * Everything that the server would have sent. All but `whyFixed` is gzipped, in base64.
 * @typedef {object} Packed
 * @property {string} plotly
 * @property {string} outline
 * @property {string} view
 * @property {Record<number, string>} frames
 * @property {string} footnotes
 * @property {string | null} cutter The data for encoding any text, if that can be done exactly.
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
  const footnotes = await unpack(packed.footnotes).json();
  if (footnotes.length > 0) {
    const line = addElement(player.root, '<p class="aside footnote"></p>');
    findIn(player.root, ".own").after(line);
    player.panels.push({ onFrame: (_frame, step) => line.replaceChildren(footnotes[step]) });
  }
  const view = await unpack(packed.view).json();
  await player.open(await fileSource(packed), view);
}

/**
 * @param {Packed} packed
 * @returns {Promise<Source>}
 */
async function fileSource(packed) {
  /** @type {Outline} */
  const outline = await unpack(packed.outline).json();
  const encoder = packed.cutter && new ReplayEncoder(await unpack(packed.cutter).json());
  if (!encoder) outline.titles.text += " (fixed)";
  return {
    isFixed: !encoder,
    outline: async () => outline,
    frames: (number) => unpack(packed.frames[number]).json(),
    texts: async (number, text) =>
      encoder ? encodedTexts(encoder, outline, number, text) : fixedTexts(packed, number),
  };
}

/**
 * Each picture is made only when it is read, so typing encodes the text at one step only.
 * @param {ReplayEncoder} encoder
 * @param {Outline} outline
 * @param {number} number The window.
 * @param {string} text
 * @returns {Texts}
 */
function encodedTexts(encoder, outline, number, text) {
  /** @type {string[]} */
  const pictures = [];
  const steps = [...Array(outline.window).keys()];
  for (const place of steps) {
    const get = () => encoder.picture(text, number * outline.window + place);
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
