// Encoding a text at any step of training, for the downloaded walkthrough. Tests check that the
// tokens are the same as bpe_core's.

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
  const { ids, scores, unknownScore } = vocabulary.model.rounds[step];
  const scoreOf = new Float64Array(vocabulary.model.tokens.length).fill(-Infinity);
  for (const [place, id] of ids.entries()) scoreOf[id] = scores[place];

  return (symbols) => {
    // Viterbi: for each position, the best way to reach it, and that way's last piece.
    const best = [0, ...symbols].map((_, end) => ({ total: end ? -Infinity : 0, start: 0, id: 0 }));
    for (let start = 0; start < symbols.length; start++) {
      let piece = "";
      for (let end = start + 1; end < best.length && piece.length <= vocabulary.longest; end++) {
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

// A run's tokens. Bytes are held in strings, one character for each, so that they can be keys.

/**
 * @typedef {object} Model
 * @property {"BPE" | "WordPiece" | "Unigram"} algorithm
 * @property {string[]} tokens By id: a sign from FORM, and then the token's bytes.
 * @property {number} alphabetSize Merge 1 makes the token with this id, and so on.
 * @property {number} longestWord WordPiece gives up on a longer one. 0 is no limit.
 * @property {number} longestPiece In bytes.
 * @property {[number, number][]} pairs BPE's merges.
 * @property {{ids: number[], scores: number[], unknownScore: number}[]} rounds Unigram's pieces.
 */

export const FORM = { plain: "=", continues: "#", ends: "$", fallback: "%", special: "!" };

export class Vocabulary {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.ids = new Map(model.tokens.map((token, id) => [token, id]));
    this.unknown = model.tokens.indexOf("?[UNK]");
    this.end = model.tokens.indexOf(FORM.ends); // the end marker by itself
    this.hasFallback = this.ids.has(`${FORM.fallback}a`);
    this.longest = model.tokens.reduce((most, token) => Math.max(most, token.length - 1), 0);
    this.madeBy = new Map(model.pairs.map((pair, rank) => [`${pair}`, model.alphabetSize + rank]));
  }

  /**
   * @param {string} form
   * @param {string} bytes
   */
  find(form, bytes) {
    return this.ids.get(form + bytes) ?? this.unknown;
  }

  /** @param {number} id */
  bytes(id) {
    return this.model.tokens[id].slice(1);
  }

  /**
   * What stands in for a symbol that the corpus never had.
   * @param {string} bytes
   */
  standIn(bytes) {
    if (!this.hasFallback) return [this.unknown];
    return [...bytes].map((byte) => this.find(FORM.fallback, byte));
  }
}

/** @param {string} text */
export function toBytes(text) {
  return String.fromCharCode(...new TextEncoder().encode(text));
}

/** @param {string} bytes */
export function fromBytes(bytes) {
  const numbers = Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(numbers);
}

// From a text to its words, as bpe_core/text/pipeline.py does it.

/**
 * The strings are regexes from Python, with every class spelled out. An empty one is not used.
 * @typedef {object} Pipeline
 * @property {string} special
 * @property {Record<string, string> | null} lowercase
 * @property {"" | "NFC" | "NFKC" | "NFD"} form
 * @property {string} assigned The characters that Python knows how to normalise.
 * @property {string} accent
 * @property {string} gap Whitespace that becomes one space at the start of the next word.
 * @property {string} digit
 * @property {string} word
 * @property {"none" | "end" | "glued" | "metaspace" | "space"} boundary
 * @property {boolean} isBytes
 * @property {boolean} hidesGaps No token shows the space before a word.
 */

/** @typedef {{text: string, isSpecial: boolean}} Word */

/**
 * @param {Pipeline} pipeline
 * @param {string} text
 * @returns {Word[]}
 */
export function wordsOf(pipeline, text) {
  // The split keeps its separators, so every second part is a special token.
  return splitKeeping(text, pipeline.special).flatMap((part, place) => {
    const isSpecial = place % 2 === 1;
    const words = isSpecial ? [part] : splitWords(pipeline, normalised(pipeline, part));
    return words.map((word) => ({ text: word, isSpecial }));
  });
}

/**
 * @param {Pipeline} pipeline
 * @param {string} text
 */
function normalised({ lowercase, form, assigned, accent }, text) {
  if (lowercase) return [...text].map((letter) => lowercase[letter] ?? letter).join("");
  if (!form) return text;
  // Unicode never changes a character's normal form, but a browser may know newer characters.
  const normal = text.replace(globalRegex(`${assigned}+`), (known) => known.normalize(form));
  return accent ? normal.replace(globalRegex(accent), "") : normal;
}

/**
 * @param {Pipeline} pipeline
 * @param {string} text
 */
function splitWords({ boundary, gap, digit, word }, text) {
  let spaced = text && boundary === "metaspace" ? ` ${text}` : text;
  if (gap) spaced = spaced.replace(globalRegex(gap), " ").replace(/ $/, "");
  return splitKeeping(spaced, digit).flatMap((part) => part.match(globalRegex(word)) ?? []);
}

/**
 * @param {string} text
 * @param {string} pattern
 */
function splitKeeping(text, pattern) {
  return pattern ? text.split(globalRegex(`(${pattern})`)) : [text];
}

/** @type {Map<string, RegExp>} */
const compiledPatterns = new Map();

/**
 * These patterns are long, so each is compiled once.
 * @param {string} pattern
 */
export function globalRegex(pattern) {
  const compiled = compiledPatterns.get(pattern) ?? new RegExp(pattern, "gu");
  compiledPatterns.set(pattern, compiled);
  return compiled;
}
