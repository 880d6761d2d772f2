// What Python sends; bpe_ui/player/timeline.py is the other side. Its HTML is already escaped.

/**
 * What is known about a timeline before any step is fetched.
 * @typedef {object} Outline
 * @property {number} first
 * @property {number} last
 * @property {number} window How many steps are fetched together. Such a group is a "window".
 * @property {string} unit What a step is called.
 * @property {number[]} [values] What each step stands for, if not its own number.
 * @property {{main: string, chart: string, text: string}} titles No title means no panel.
 * @property {string} key HTML that explains the marks in the frames.
 * @property {boolean} canGuess
 * @property {{title: string, figure: Figure}[]} curves
 */

/**
 * One step, ready to show. `say`, `main`, `extra` and `guess` are HTML.
 * @typedef {object} Frame
 * @property {string} say
 * @property {string} status
 * @property {string} main
 * @property {Bar[]} bars
 * @property {string} extra Shown beside the chart's title.
 * @property {string} guess Shown in place of the chart until a pair is picked.
 * @property {number | null} cursor Where the step is on the curves.
 */

/**
 * @typedef {object} Bar
 * @property {string} label HTML.
 * @property {number} value
 * @property {string} note
 * @property {"winner" | "tied" | "rival" | "other"} kind
 */

/** @typedef {{data: object[], layout: {height: number}}} Figure */

/**
 * The visitor's text over one window: each distinct picture once, and which one each step shows.
 * @typedef {{pictures: string[], steps: number[]}} Texts
 */

/**
 * One step that came with the page, and the picture of the page's text at that step.
 * @typedef {{step: number, text: string, frame?: Frame, picture?: string}} Opening
 */

/**
 * Where a timeline comes from: a server, or the file itself.
 * @typedef {object} Source
 * @property {() => Promise<Omit<Outline, "first"> & {first?: number}>} outline
 * @property {(window: number) => Promise<Frame[]>} frames
 * @property {(window: number, text: string) => Promise<Texts>} texts
 * @property {Opening} [opening] It is shown without waiting for its window.
 * @property {boolean} [isFixed] It has pictures of one text only, so the text cannot be edited.
 */

/**
 * The number that the visitor sees for a step, such as a vocabulary size.
 * @param {Outline} outline
 * @param {number} step
 */
export function valueAt(outline, step) {
  return outline.values?.[step] ?? step;
}

/**
 * @param {Outline} outline
 * @param {number} value
 */
export function stepNear(outline, value) {
  if (!outline.values) return Math.round(value);
  const distances = outline.values.map((each) => Math.abs(each - value));
  return distances.indexOf(Math.min(...distances));
}

/**
 * @param {Outline} outline
 * @param {number} step
 */
export function stepName(outline, step) {
  return `${outline.unit} ${valueAt(outline, step)}`;
}
