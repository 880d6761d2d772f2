// An element's background, borders, outline and underlining shadow, as SVG shapes.

import { colourOf, paint, tag } from "./markup.js";

/** @import { Attributes } from "./markup.js" */

const SIDES = ["top", "right", "bottom", "left"];
const CORNERS = ["top-left", "top-right", "bottom-right", "bottom-left"]; // where each side starts
const SHARP_SHADOW = /^(.+\)) 0px ([\d.]+)px 0px 0px$/;

/**
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 * @returns {string[]} From the back to the front.
 */
export function boxShapes(box, style) {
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
export function meterShapes(meter) {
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
   * The point on a side that is this far on from one of the corners.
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
