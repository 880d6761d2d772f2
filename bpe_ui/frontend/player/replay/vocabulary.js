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
