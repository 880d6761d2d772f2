// Any laid-out element as an SVG file, read from the boxes that the browser gave it.

import { boxShapes, meterShapes } from "./boxes.js";
import { drawingShape } from "./drawings.js";
import { textShapes } from "./lettering.js";
import { escaped, tag } from "./markup.js";

/** @typedef {{svg: string, width: number, height: number}} Traced */
/** @typedef {(shape: string, box: DOMRect) => void} AddShape */

const MARGIN = 12; // pixels, which also hold outlines and shadows

/**
 * @param {HTMLElement} element
 * @param {string} title
 * @returns {Traced} Cropped to what is drawn.
 */
export function traced(element, title) {
  /** @type {Set<string>} */
  const shapes = new Set(); // a row's name is written once for each of its cells, in one place
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  trace(element, (shape, box) => {
    if (shape) shapes.add(shape);
    [left, top] = [Math.min(left, box.left), Math.min(top, box.top)];
    [right, bottom] = [Math.max(right, box.right), Math.max(bottom, box.bottom)];
  });
  const width = Math.ceil(right - left) + 2 * MARGIN;
  const height = Math.ceil(bottom - top) + 2 * MARGIN;
  const transform = `translate(${Math.round(MARGIN - left)} ${Math.round(MARGIN - top)})`;
  const parts = [
    tag("title", {}, escaped(title)),
    tag("rect", { width, height, fill: "#ffffff" }),
    tag("g", { transform }, [...shapes].join("\n")),
  ];
  const root = {
    xmlns: "http://www.w3.org/2000/svg",
    "xmlns:xlink": "http://www.w3.org/1999/xlink",
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
  };
  const svg = `<?xml version="1.0" encoding="UTF-8"?>\n${tag("svg", root, parts.join("\n"))}\n`;
  return { svg, width, height };
}

/**
 * @param {Element} element
 * @param {AddShape} add
 */
function trace(element, add) {
  const style = getComputedStyle(element);
  const isForScreenReaders = style.clipPath !== "none";
  if (style.display === "none" || style.visibility !== "visible" || isForScreenReaders) return;
  if (element instanceof SVGSVGElement) {
    add(drawingShape(element), element.getBoundingClientRect());
    // A label may reach past the edge of its chart.
    for (const text of element.querySelectorAll("text")) {
      const box = text.getBoundingClientRect();
      if (box.width > 0) add("", box);
    }
    return;
  }
  for (const box of element.getClientRects()) {
    const isMeter = element instanceof HTMLMeterElement;
    for (const shape of isMeter ? meterShapes(element) : boxShapes(box, style)) add(shape, box);
  }
  for (const child of element.childNodes) {
    if (child instanceof Element) trace(child, add);
    if (child instanceof Text)
      for (const { shape, box } of textShapes(child, style)) add(shape, box);
  }
}
