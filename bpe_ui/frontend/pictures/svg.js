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
