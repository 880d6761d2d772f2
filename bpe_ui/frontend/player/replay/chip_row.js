// A row of chips, as `Chips.row` in bpe_core/display/chips.py arranges it. Python drew each chip.

import { escapeText } from "../../dom.js";
import { fromBytes, toBytes } from "./vocabulary.js";
import { globalRegex } from "./words.js";

/**
 * The four strings are regexes for one character.
 * @typedef {object} Look
 * @property {string[]} chips HTML, by id.
 * @property {Record<string, string>} standIns
 * @property {string} invisible
 * @property {string} combining
 * @property {string} leftToRight
 * @property {string} rightToLeft
 * @property {[string, string][]} marks A regex and a meaning for each mark that the key lacks.
 */

/** @typedef {{html: string, bytes: string}} Chip `bytes` is what it holds of the text. */
/** @typedef {"ltr" | "rtl"} Direction */

/**
 * @param {string} html
 * @param {string} state More classes.
 */
export function chipWith(html, state) {
  return state ? html.replace(/(class="[^"]*?) ?"/, `$1 ${state}"`) : html;
}

/**
 * Running text: a split character is drawn over its bytes, and lines and direction are kept.
 * @param {Look} look
 * @param {Chip[]} chips
 */
export function chipRow(look, chips) {
  const sharesACharacter = (/** @type {Chip} */ chip) => /^[\x80-\xbf]/.test(chip.bytes);
  const groups = runsOf(chips, sharesACharacter).map((group) => drawGroup(look, group));
  const directions = resolveDirections(groups.map((group) => group.direction));
  const placed = groups.map(({ html }, place) => ({ html, direction: directions[place] }));
  return runsOf(placed, (group, before) => group.direction === before.direction)
    .map((run) => `<span class="run" dir="${run[0].direction}">${htmlOf(run)}</span>`)
    .join("");
}

/**
 * @param {Look} look
 * @param {Chip[]} group
 * @returns {{html: string, direction: Direction | null}}
 */
function drawGroup(look, group) {
  const glyph = splitCharacters(group);
  const html = glyph
    ? `<span class="glyph"><b>${visibleText(look, glyph)}</b><span>${htmlOf(group)}</span></span>`
    : htmlOf(group);
  const bytes = group.map((chip) => chip.bytes).join("");
  if (bytes.includes("\n")) return { html: `${html}<br>`, direction: "ltr" };
  const letters = [...fromBytes(bytes.slice(0, 200))];
  const first = letters.find((c) => isIn(look.leftToRight, c) || isIn(look.rightToLeft, c));
  if (!first) return { html, direction: null };
  return { html, direction: isIn(look.leftToRight, first) ? "ltr" : "rtl" };
}

/**
 * The characters that have a boundary between two tokens inside them.
 * @param {Chip[]} group
 */
function splitCharacters(group) {
  const boundaries = [];
  let bytes = "";
  for (const chip of group) {
    boundaries.push(bytes.length);
    bytes += chip.bytes;
  }
  let split = "";
  let start = 0;
  for (const character of fromBytes(bytes)) {
    const end = start + toBytes(character).length;
    if (boundaries.some((boundary) => start < boundary && boundary < end)) split += character;
    start = end;
  }
  return split;
}

/**
 * Spaces and digits have no direction of their own. They run right to left only between two
 * right-to-left groups, or at either end of a right-to-left text.
 * @param {(Direction | null)[]} directions
 */
function resolveDirections(directions) {
  const outer = directions.includes("rtl") && !directions.includes("ltr") ? "rtl" : "ltr";
  return directions.map((direction, place) => {
    const before = directions.slice(0, place).findLast(Boolean) ?? outer;
    const after = directions.slice(place).find(Boolean) ?? outer;
    return direction ?? (before === after ? after : "ltr");
  });
}

/**
 * Any text as HTML, with its invisible characters shown.
 * @param {Look} look
 * @param {string} text
 */
export function visibleText(look, text) {
  const parts = [...text].map((character) => {
    const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    const standIn = look.standIns[character] ?? (isIn(look.invisible, character) && `‹U+${code}›`);
    return { html: standIn || escapeText(character), isLiteral: !standIn };
  });
  const runs = runsOf(parts, (part, before) => part.isLiteral === before.isLiteral).map((run) => {
    if (!run[0].isLiteral) return `<i>${htmlOf(run).replaceAll("›‹", " ")}</i>`;
    return (isIn(look.combining, run[0].html) ? "◌" : "") + htmlOf(run); // ◌ carries a lone accent
  });
  return `<bdi class="raw">${runs.join("")}</bdi>`;
}

/**
 * @param {string} characterClass
 * @param {string} character
 */
function isIn(characterClass, character) {
  return character.search(globalRegex(characterClass)) === 0;
}

/** @param {{html: string}[]} parts */
function htmlOf(parts) {
  return parts.map((part) => part.html).join("");
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item, before: Item) => boolean} continuesRun
 */
function runsOf(items, continuesRun) {
  /** @type {Item[][]} */
  const runs = [];
  for (const [place, item] of items.entries()) {
    if (place && continuesRun(item, items[place - 1])) runs[runs.length - 1].push(item);
    else runs.push([item]);
  }
  return runs;
}
