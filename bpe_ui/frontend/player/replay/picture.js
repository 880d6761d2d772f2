// Draws the reader's text as tokens at any step, with no server. Its data comes from
// bpe_ui/player/walkthrough.py.

import { escapeText } from "../../dom.js";
import {
  encodeWords,
  FORM,
  fromBytes,
  globalRegex,
  toBytes,
  Vocabulary,
  wordsOf,
} from "./encoder.js";

/** @import { Model, Pipeline, Word } from "./encoder.js" */

const MISSING_NAMED = 4;

export class ReplayEncoder {
  /** @param {{pipeline: Pipeline, model: Model, look: Look, longestText: number}} sent */
  constructor({ pipeline, model, look, longestText }) {
    this.pipeline = pipeline;
    this.vocabulary = new Vocabulary(model);
    this.look = look;
    this.longestText = longestText;
  }

  /**
   * HTML: the count, the chips, and what a reader needs to understand them.
   * @param {string} text
   * @param {number} step
   */
  picture(text, step) {
    const characters = [...text];
    const words = wordsOf(this.pipeline, characters.slice(0, this.longestText).join(""));
    const wordIds = encodeWords(this.vocabulary, this.pipeline, words, step);
    const ids = wordIds.flat();
    const row = chipRow(this.look, this.#chips(wordIds, step));
    const leftOut = characters.length - this.longestText;
    return [
      `<span class="total">${counted(ids.length, "token")}</span><div class="chips">${row}</div>`,
      ids.includes(this.vocabulary.unknown) ? this.#unknownNote(words) : "",
      this.#key(row),
      leftOut > 0
        ? `<p class="aside">… and ${counted(leftOut, "more character")}. This file cuts only the first ${this.longestText}.</p>`
        : "",
    ].join("");
  }

  /**
   * @param {number[][]} wordIds
   * @param {number} step
   */
  #chips(wordIds, step) {
    const { model, unknown } = this.vocabulary;
    const newest = step && model.algorithm !== "Unigram" ? model.alphabetSize + step - 1 : null;
    return wordIds.flatMap((ids, word) =>
      ids.map((id, place) => {
        const starts = this.pipeline.hidesGaps && word > 0 && place === 0;
        const state = (id === newest ? "new" : "") + (starts ? " starts" : "");
        const bytes = id === unknown ? "" : this.vocabulary.bytes(id);
        return { html: chipWith(this.look.chips[id], state), bytes };
      }),
    );
  }

  /** @param {Word[]} words */
  #unknownNote(words) {
    const { ids, model } = this.vocabulary;
    const characters = new Set(words.flatMap((word) => (word.isSpecial ? [] : [...word.text])));
    const missing = [...characters].filter(
      (each) => !ids.has(FORM.plain + toBytes(each)) && !ids.has(FORM.continues + toBytes(each)),
    );
    const names = missing.slice(0, MISSING_NAMED).map((c) => `<b>${visibleText(this.look, c)}</b>`);
    const more = missing.length > names.length ? ` and ${missing.length - names.length} more` : "";
    let reason = `Missing from the corpus: ${names.join(", ")}${more}.`;
    if (!missing.length) {
      reason = `A word has a character in a place (first, or later) where the corpus never had it, or it has over ${model.longestWord} characters.`;
    }
    return `<p class="key unknown-note"><b>[UNK]</b> means unknown. ${reason}</p>`;
  }

  /**
   * Whatever is not the reader's own text is in italics, so the marks can be found there.
   * @param {string} row
   */
  #key(row) {
    const italics = row.match(/(?<=<i>)[^<]*/g) ?? [];
    const entries = this.look.marks.flatMap(([pattern, meaning]) => {
      const [mark] = italics.flatMap((italic) => italic.match(pattern) ?? []);
      if (!mark) return [];
      const example = /^\w/.test(mark) ? `‹${mark}›` : mark;
      return [`<span><b>${example}</b> ${escapeText(meaning)}. </span>`];
    });
    return entries.length ? `<p class="key">${entries.join("")}</p>` : "";
  }
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// A row of chips, as `Chips.row` in bpe_core/display/chips.py arranges it. Python drew each chip.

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
function chipWith(html, state) {
  return state ? html.replace(/(class="[^"]*?) ?"/, `$1 ${state}"`) : html;
}

/**
 * Running text: a split character is drawn over its bytes, and lines and direction are kept.
 * @param {Look} look
 * @param {Chip[]} chips
 */
function chipRow(look, chips) {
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
function visibleText(look, text) {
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
