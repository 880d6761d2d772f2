// Turns an HTML element into an SVG file, by measuring where the browser put its boxes and text.

import { drawingShape } from "./drawings.js";
import { colourOf, escaped, fontOf, paint, tag } from "./svg.js";

/** @import { Attributes } from "./svg.js" */

/** @typedef {{svg: string, width: number, height: number}} Traced */
/** @typedef {(shape: string, box: DOMRect) => void} AddShape */

const MARGIN = 12; // pixels, which also hold outlines and shadows

/**
 * @param {HTMLElement} element
 * @param {string} title
 * @returns {Traced} Cropped to what is drawn.
 */
export function traceToSvg(element, title) {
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

// An element's background, borders, outline and underlining shadow, as SVG shapes.

const SIDES = ["top", "right", "bottom", "left"];
const CORNERS = ["top-left", "top-right", "bottom-right", "bottom-left"]; // where each side starts
const SHARP_SHADOW = /^(.+\)) 0px ([\d.]+)px 0px 0px$/;

/**
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 * @returns {string[]} From the back to the front.
 */
function boxShapes(box, style) {
  const radii = CORNERS.map((corner) =>
    Math.min(pixels(style, `border-${corner}-radius`), box.width / 2, box.height),
  );
  const radius = Math.min(...radii, box.height / 2);
  const shapes = [];
  const shadow = SHARP_SHADOW.exec(style.boxShadow);
  if (shadow) {
    const lower = new DOMRect(box.x, box.y + Number(shadow[2]), box.width, box.height);
    shapes.push(rectangle(lower, radius, 0, paint("fill", shadow[1])));
    shapes.push(rectangle(box, radius, 0, { fill: "#ffffff" })); // no shadow shows through a box
  }
  if (colourOf(style.backgroundColor).alpha > 0) {
    shapes.push(rectangle(box, radius, 0, paint("fill", style.backgroundColor)));
  }
  const borders = SIDES.map((side) => lineOf(style, `border-${side}`));
  if (new Set(borders.map((line) => JSON.stringify(line))).size > 1) {
    shapes.push(...separateSides(box, radii, borders));
  } else if (borders[0]) {
    shapes.push(...frame(box, radius, 0, borders[0]));
  }
  const outline = lineOf(style, "outline");
  if (outline) {
    shapes.push(...frame(box, radius, -outline.width - pixels(style, "outline-offset"), outline));
  }
  return shapes;
}

/**
 * A browser draws a meter's bar itself, with no box that can be read.
 * @param {HTMLMeterElement} meter
 */
function meterShapes(meter) {
  const { x, y, width, height } = meter.getBoundingClientRect();
  const fill = getComputedStyle(meter).getPropertyValue("--accent");
  return [1, meter.value / meter.max].map((share, place) => {
    const bar = new DOMRect(x, y + height / 4, width * share, height / 2);
    return rectangle(bar, height / 4, 0, { fill, "fill-opacity": place ? 1 : 0.15 });
  });
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {string} property
 */
function pixels(style, property) {
  return Number.parseFloat(style.getPropertyValue(property)) || 0;
}

/** @typedef {{width: number, kind: string, colour: string}} Line */

/**
 * @param {CSSStyleDeclaration} style
 * @param {string} name Such as `border-top`.
 * @returns {Line | null}
 */
function lineOf(style, name) {
  const kind = style.getPropertyValue(`${name}-style`);
  const width = kind === "none" ? 0 : pixels(style, `${name}-width`);
  if (width === 0) return null;
  const colour = style.getPropertyValue(`${name}-color`);
  return colourOf(colour).alpha > 0 ? { width, kind, colour } : null;
}

/** @param {Line} line */
function strokeOf({ width, kind, colour }) {
  const dashes = kind === "dashed" ? `${3 * width} ${2 * width}` : undefined;
  return {
    fill: "none",
    ...paint("stroke", colour),
    "stroke-width": width,
    "stroke-dasharray": dashes,
  };
}

/**
 * @param {DOMRect} box
 * @param {number} radius
 * @param {number} inset
 * @param {Attributes} look
 */
function rectangle({ x, y, width, height }, radius, inset, look) {
  return tag("rect", {
    x: x + inset,
    y: y + inset,
    width: Math.max(0, width - 2 * inset),
    height: Math.max(0, height - 2 * inset),
    rx: radius > Math.max(inset, 0) ? radius - inset : undefined,
    ...look,
  });
}

/**
 * @param {DOMRect} box
 * @param {number} radius
 * @param {number} inset Of the line's outer edge.
 * @param {Line} line
 */
function frame(box, radius, inset, line) {
  const isDouble = line.kind === "double";
  const width = isDouble ? line.width / 3 : line.width;
  return (isDouble ? [0.5, 2.5] : [0.5]).map((middle) =>
    rectangle(box, radius, inset + middle * width, strokeOf({ ...line, width })),
  );
}

/**
 * Clockwise. Each side curves into the next, if that is drawn too.
 * @param {DOMRect} box
 * @param {number[]} radii
 * @param {(Line | null)[]} lines
 */
function separateSides(box, radii, lines) {
  const [above, after, below, before] = lines.map((line) => (line?.width ?? 0) / 2);
  const [top, bottom] = [box.top + above, box.bottom - below];
  const [left, right] = [box.left + before, box.right - after];
  const xs = [left, right, right, left];
  const ys = [top, top, bottom, bottom];

  /**
   * The point at this distance from a corner, in the direction of a side.
   * @param {number} corner
   * @param {number} side
   * @param {number} distance
   */
  function point(corner, side, distance) {
    const x = xs[corner] + [1, 0, -1, 0][side] * distance;
    const y = ys[corner] + [0, 1, 0, -1][side] * distance;
    return `${x.toFixed(2)} ${y.toFixed(2)}`;
  }

  return lines.flatMap((line, side) => {
    if (!line) return [];
    const next = (side + 1) % 4;
    const start = lines[(side + 3) % 4] ? radii[side] : 0;
    const end = lines[next] ? radii[next] : 0;
    const straight = `M${point(side, side, start)} L${point(next, side, -end)}`;
    const curve = end ? ` Q${point(next, side, 0)} ${point(next, next, end)}` : "";
    return [tag("path", { d: straight + curve, ...strokeOf(line) })];
  });
}

// A text node as SVG text: one <text> for each stretch that lies on one line, in one direction.

/** @typedef {{start: number, end: number, firstLeft: number, lastLeft: number}} Stretch */

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const graphemes = new Intl.Segmenter();
const fontRuler = document.createElement("canvas").getContext("2d");

/**
 * @param {Text} node
 * @param {CSSStyleDeclaration} style Its parent's.
 * @returns {{shape: string, box: DOMRect}[]}
 */
function textShapes(node, style) {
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
    // Centring keeps a token inside its chip if the font is wider. It is also the only alignment
    // of right-to-left text that all programs draw alike.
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
 * Where the baseline is in a line's box: 0 is the top, and 1 is the bottom.
 * @param {CSSStyleDeclaration} style
 */
function baselineShare({ fontFamily }) {
  if (!fontRuler) return 0.8;
  fontRuler.font = `100px ${fontFamily}`;
  const { fontBoundingBoxAscent: up, fontBoundingBoxDescent: down } = fontRuler.measureText("x");
  return up / (up + down);
}
