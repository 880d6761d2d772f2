// Encoding a text at any step of training, for the downloaded walkthrough. Tests check that the
// tokens are the same as bpe_core's.

import { FORM, toBytes } from "./vocabulary.js";

/** @import { Vocabulary } from "./vocabulary.js" */
/** @import { Pipeline, Word } from "./words.js" */

/** @typedef {(symbols: string[]) => number[]} Encode From the bytes of each symbol to token ids. */

/**
 * The ids of each word.
 * @param {Vocabulary} vocabulary
 * @param {Pipeline} pipeline
 * @param {Word[]} words
 * @param {number} step
 */
export function encodeWords(vocabulary, pipeline, words, step) {
  const encoders = { BPE: bpeAt, WordPiece: wordPieceAt, Unigram: unigramAt };
  const encode = encoders[vocabulary.model.algorithm](vocabulary, step, pipeline);
  return words.map(({ text, isSpecial }) => {
    if (isSpecial) return [vocabulary.find(FORM.special, toBytes(text))];
    return encode(pipeline.isBytes ? [...toBytes(text)] : [...text].map(toBytes));
  });
}

/**
 * Of the merges that could apply, make the one that was learned first, and look again.
 * @param {Vocabulary} vocabulary
 * @param {number} step
 * @param {Pipeline} pipeline
 * @returns {Encode}
 */
function bpeAt(vocabulary, step, { boundary }) {
  const size = vocabulary.model.alphabetSize + step;
  return (symbols) => {
    const ids = idsBeforeMerging(vocabulary, symbols, boundary);
    /** @param {number} place */
    const madeAt = (place) => vocabulary.madeBy.get(`${ids[place]},${ids[place + 1]}`) ?? Infinity;
    const made = ids.map((_, place) => madeAt(place));
    for (let id = Math.min(...made); id < size; id = Math.min(...made)) {
      const place = made.indexOf(id);
      ids.splice(place, 2, id);
      made.splice(place, 2, madeAt(place));
      if (place > 0) made[place - 1] = madeAt(place - 1);
    }
    return ids;
  };
}

/**
 * A word before any merge, with its end marker.
 * @param {Vocabulary} vocabulary
 * @param {string[]} symbols
 * @param {Pipeline["boundary"]} boundary
 */
function idsBeforeMerging(vocabulary, symbols, boundary) {
  const ids = symbols.flatMap((symbol, place) => {
    const isGlued = boundary === "glued" && place === symbols.length - 1;
    const id = vocabulary.find(isGlued ? FORM.ends : FORM.plain, symbol);
    if (id !== vocabulary.unknown) return [id];
    const marker = isGlued && vocabulary.hasFallback ? [vocabulary.end] : [];
    return [...vocabulary.standIn(symbol), ...marker];
  });
  return boundary === "end" ? [...ids, vocabulary.end] : ids;
}

/**
 * Take the longest piece that fits, then go on from its end.
 * @param {Vocabulary} vocabulary
 * @param {number} step
 * @returns {Encode}
 */
function wordPieceAt(vocabulary, step) {
  const { unknown, model } = vocabulary;
  return (symbols) => {
    if (model.longestWord && symbols.length > model.longestWord) return [unknown];
    const ids = [];
    let rest = symbols.join("");
    while (rest) {
      const form = ids.length ? FORM.continues : FORM.plain;
      let id = unknown;
      for (let end = Math.min(rest.length, model.longestPiece); end && id === unknown; end--) {
        const piece = vocabulary.find(form, rest.slice(0, end));
        if (piece < model.alphabetSize + step) id = piece;
      }
      if (id === unknown) return [unknown]; // if one part is unknown, the whole word is
      ids.push(id);
      rest = rest.slice(vocabulary.bytes(id).length);
    }
    return ids;
  };
}

/**
 * Of all the ways to split a word, take the most probable.
 * @param {Vocabulary} vocabulary
 * @param {number} step
 * @returns {Encode}
 */
function unigramAt(vocabulary, step) {
  const { rounds, tokens, longestPiece } = vocabulary.model;
  const { ids, scores, unknownScore } = rounds[step];
  const scoreOf = new Float64Array(tokens.length).fill(-Infinity);
  for (const [place, id] of ids.entries()) scoreOf[id] = scores[place];

  return (symbols) => {
    // Viterbi: for each position, the best way to reach it, and that way's last piece.
    const best = [0, ...symbols].map((_, end) => ({ total: end ? -Infinity : 0, start: 0, id: 0 }));
    for (let start = 0; start < symbols.length; start++) {
      let piece = "";
      for (let end = start + 1; end < best.length && piece.length <= longestPiece; end++) {
        piece += symbols[end - 1];
        const id = vocabulary.find(FORM.plain, piece);
        const isUnknown = id === vocabulary.unknown;
        if (isUnknown && end > start + 1) continue;
        const total = best[start].total + (isUnknown ? unknownScore : scoreOf[id]);
        if (total > best[end].total) best[end] = { total, start, id };
      }
    }

    /** @type {number[]} */
    const path = [];
    for (let end = symbols.length; end > 0; end = best[end].start) {
      const { id } = best[end];
      if (id !== vocabulary.unknown) path.unshift(id);
      // A run of unknown symbols is one [UNK].
      else if (path[0] !== id) path.unshift(...vocabulary.standIn(symbols[end - 1]));
    }
    return path;
  };
}
