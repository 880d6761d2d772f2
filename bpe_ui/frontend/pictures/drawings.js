// Copying a chart or a lattice, which is SVG already. The page's CSS becomes attributes.

import { colourOf, escaped, fontOf, paint, tag } from "./svg.js";

/** @import { Attributes } from "./svg.js" */

const FOR_THE_PAGE = /^(class|style|role|pointer-events|data-.*|aria-.*)$/;
const PAINTED = "path, rect, circle, line";
const GREY = 48; // a colour is grey if red, green and blue differ by less than this

/**
 * A group, since not every slide program reads one <svg> inside another.
 * @param {SVGSVGElement} svg
 */
export function drawingShape(svg) {
  const { x, y } = svg.getBoundingClientRect();
  const inside = [...svg.childNodes].map(withInlineStyles).join("");
  return inside && tag("g", { transform: `translate(${x.toFixed(2)} ${y.toFixed(2)})` }, inside);
}

/**
 * @param {Node} node
 * @returns {string}
 */
function withInlineStyles(node) {
  if (!(node instanceof SVGElement)) return escaped(node.textContent ?? "");
  const style = getComputedStyle(node);
  if (style.display === "none" || style.opacity === "0") return "";
  const inside = [...node.childNodes].map(withInlineStyles).join("");
  if (!inside && node.matches("g, defs, text")) return "";

  /** @type {Attributes} */
  const attributes = {};
  for (const { name, value } of node.attributes) {
    if (!FOR_THE_PAGE.test(name)) attributes[name] = value;
  }
  if (style.opacity !== "1") attributes.opacity = style.opacity;
  if (node.matches(".scrollbox")) attributes["clip-path"] = undefined; // show all of a legend
  if (node.matches("circle")) attributes.r = Number.parseFloat(style.r) || attributes.r;
  if (node.matches(PAINTED)) Object.assign(attributes, paintOf(style));
  if (!(node instanceof SVGTextContentElement)) return tag(node.localName, attributes, inside);

  const textStyle = { ...fontOf(style), "text-anchor": style.textAnchor, ...textColourOf(style) };
  const text = tag(node.localName, { ...attributes, ...textStyle }, inside);
  return style.stroke === "none" ? text : whiteBacking(node, style) + text;
}

/**
 * @param {CSSStyleDeclaration} style
 * @returns {Attributes}
 */
function paintOf(style) {
  const dashes = style.strokeDasharray.replaceAll("px", "");
  return {
    ...paint("fill", style.fill, Number(style.fillOpacity)),
    ...paint("stroke", style.stroke, Number(style.strokeOpacity)),
    "stroke-width": style.stroke === "none" ? undefined : Number.parseFloat(style.strokeWidth),
    "stroke-dasharray": dashes === "none" ? undefined : dashes,
  };
}

/**
 * Plotly writes the theme's grey into each label, and a dark theme's would vanish on white.
 * @param {CSSStyleDeclaration} style
 */
function textColourOf(style) {
  const { rgb } = colourOf(style.fill);
  const isGrey = Math.max(...rgb) - Math.min(...rgb) < GREY;
  return paint("fill", isGrey ? style.color : style.fill);
}

/**
 * The page clears the arcs behind a label with `paint-order`. A program that lacks it would paint
 * the label out, so here a white patch does that work.
 * @param {SVGTextContentElement} text
 * @param {CSSStyleDeclaration} style
 */
function whiteBacking(text, style) {
  const { x, width } = text.getBBox();
  const size = Number.parseFloat(style.fontSize);
  const y = Number(text.getAttribute("y")) - 0.75 * size;
  return tag("rect", { x, y, width, height: 0.85 * size, rx: 3, fill: "#ffffff" });
}
