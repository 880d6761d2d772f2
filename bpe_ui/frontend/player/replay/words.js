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
