// SVG as text, in the plain forms that slide programs read: attributes, hex colours and no CSS.

import { escapeText } from "../dom.js";

/** @typedef {Record<string, string | number | undefined>} Attributes */
/** @typedef {{rgb: number[], alpha: number}} Colour */

const NOT_IN_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** @param {string} text */
export function escaped(text) {
  return escapeText(text.replace(NOT_IN_XML, "\ufffd"));
}

/**
 * @param {string} name
 * @param {Attributes} attributes One that is undefined is left out.
 * @param {string} inside Markup.
 */
export function tag(name, attributes, inside = "") {
  const spelled = Object.entries(attributes).map(([key, value]) => {
    if (value === undefined) return "";
    return ` ${key}="${typeof value === "number" ? Number(value.toFixed(2)) : escaped(value)}"`;
  });
  return `<${name}${spelled.join("")}${inside ? `>${inside}</${name}>` : "/>"}`;
}

/**
 * @param {string} computed `rgb(…)`, `rgba(…)`, or the `color(srgb …)` that a mix gives.
 * @returns {Colour}
 */
export function colourOf(computed) {
  const numbers = computed.match(/[\d.]+(e-?\d+)?/g)?.map(Number) ?? [0, 0, 0, 0];
  const scale = computed.startsWith("color(") ? 255 : 1;
  const rgb = numbers.slice(0, 3).map((channel) => Math.round(channel * scale));
  return { rgb, alpha: numbers[3] ?? 1 };
}

/**
 * @param {"fill" | "stroke"} property
 * @param {string} computed
 * @returns {Attributes}
 */
export function paint(property, computed, opacity = 1) {
  const pattern = /^url\(.*(#[^")]+)/.exec(computed);
  if (pattern) return { [property]: `url(${pattern[1]})` };
  const { rgb, alpha } = colourOf(computed);
  const strength = alpha * opacity;
  if (strength === 0) return { [property]: "none" };
  return {
    [property]: `#${rgb.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`,
    [`${property}-opacity`]: strength < 1 ? strength : undefined,
  };
}

/**
 * @param {CSSStyleDeclaration} style
 * @returns {Attributes}
 */
export function fontOf(style) {
  return {
    "xml:space": "preserve",
    "font-family": style.fontFamily.replaceAll('"', "'"),
    "font-size": Number.parseFloat(style.fontSize),
    "font-weight": Number(style.fontWeight) >= 600 ? "bold" : undefined,
    "font-style": style.fontStyle === "normal" ? undefined : "italic",
  };
}

// Copying a chart or a lattice, which is SVG already. The page's CSS becomes attributes.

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
