// Draws the reader's text as tokens at any step, with no server. Its data comes from
// bpe_ui/player/encoder_data.py.

import { escapeText } from "../../dom.js";
import { chipRow, chipWith, visibleText } from "./chip_row.js";
import { encodeWords } from "./encoder.js";
import { FORM, toBytes, Vocabulary } from "./vocabulary.js";
import { wordsOf } from "./words.js";

/** @import { Look } from "./chip_row.js" */
/** @import { Model } from "./vocabulary.js" */
/** @import { Pipeline, Word } from "./words.js" */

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
