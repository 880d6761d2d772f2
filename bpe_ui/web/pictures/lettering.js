// A text node as SVG text: one <text> for each stretch that lies on one line, in one direction.

import { escaped, fontOf, paint, tag } from "./markup.js";

/** @typedef {{start: number, end: number, firstLeft: number, lastLeft: number}} Stretch */

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const graphemes = new Intl.Segmenter();
const fontRuler = document.createElement("canvas").getContext("2d");

/**
 * @param {Text} node
 * @param {CSSStyleDeclaration} style Its parent's.
 * @returns {{shape: string, box: DOMRect}[]}
 */
export function textShapes(node, style) {
  if (!node.data.trim()) return [];
  const chip = node.parentElement?.closest(".chip");
  const decoration = (chip ? getComputedStyle(chip) : style).textDecorationLine;
  const keepsSpaces = style.whiteSpace.startsWith("pre");
  const baseline = baselineShare(style);
  return stretchesOf(node).map(({ start, end, firstLeft, lastLeft }) => {
    const box = rangeIn(node, start, end).getBoundingClientRect();
    const text = node.data.slice(start, end);
    const isBackwards =
      firstLeft === lastLeft
        ? style.direction === "rtl" || RIGHT_TO_LEFT.test(text)
        : lastLeft < firstLeft;
    // Centred, a token stays in its chip in a wider font, and programs agree on right-to-left text.
    const isCentred = chip || isBackwards;
    const attributes = {
      x: isCentred ? box.x + box.width / 2 : box.x,
      y: box.y + box.height * baseline,
      "text-anchor": isCentred ? "middle" : undefined,
      direction: isBackwards ? "rtl" : undefined,
      "text-decoration": decoration === "line-through" ? decoration : undefined,
      ...fontOf(style),
      ...paint("fill", style.color),
    };
    const shown = keepsSpaces ? text : text.replace(/[ \t\r\n]+/g, " ");
    return { shape: tag("text", attributes, escaped(shown)), box };
  });
}

/**
 * The browser gives a box for each stretch, but does not say which characters are in it.
 * @param {Text} node
 * @returns {Stretch[]} With no spaces at their ends.
 */
function stretchesOf(node) {
  const boxes = [...rangeIn(node, 0, node.length).getClientRects()];
  /** @type {Map<number, Stretch>} */
  const stretches = new Map();
  for (const { segment, index } of graphemes.segment(node.data)) {
    const end = index + segment.length;
    const own = [...rangeIn(node, index, end).getClientRects()].find(({ width }) => width > 0);
    if (!own || !segment.trim()) continue;
    const middle = own.x + own.width / 2;
    const place = boxes.findIndex(
      ({ top, left, right }) => Math.abs(top - own.top) < 1 && left <= middle && middle <= right,
    );
    const begun = stretches.get(place) ?? { start: index, firstLeft: own.left };
    stretches.set(place, { ...begun, end, lastLeft: own.left });
  }
  return [...stretches.values()];
}

/**
 * @param {Text} node
 * @param {number} start
 * @param {number} end
 */
function rangeIn(node, start, end) {
  const range = new Range();
  range.setStart(node, start);
  range.setEnd(node, end);
  return range;
}

/**
 * How far down its box a line of text stands.
 * @param {CSSStyleDeclaration} style
 */
function baselineShare({ fontFamily }) {
  if (!fontRuler) return 0.8;
  fontRuler.font = `100px ${fontFamily}`;
  const { fontBoundingBoxAscent: up, fontBoundingBoxDescent: down } = fontRuler.measureText("x");
  return up / (up + down);
}
