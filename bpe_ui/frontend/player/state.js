// Start here. Everything that a player knows is in one State object, and data runs one way:
//
//   a key, a click or a host -> playback.js -> the state -> announce() -> the panels -> the page
//
// The player holds no tokenizer logic. A source hands it finished frames, and in a downloaded
// file that source encodes the text with replay/. A host is the place where the player runs:
// the app, or that file.

/** @import { Plotly } from "./curves.js" */
/** @import { Windows } from "./windows.js" */

/**
 * The part of the state that a link holds, and that the page is told.
 * @typedef {{step: number, text: string, guess: boolean, present: boolean}} View
 */

/** @typedef {{words: string, isRight: boolean}} Verdict */

export class State {
  // What the visitor chose.
  /** @type {View} */
  view = { step: 0, text: "", guess: false, present: false };
  speed = 1; // steps a second
  /** @type {Map<number, Verdict>} How the guess at each step went. */
  verdicts = new Map();
  isForward = false; // the last move was one step on, so its merge is animated
  byPointer = false; // the pointer was used more recently than the Tab key
  hasTyped = false; // the text was edited here, and the host has not been told yet

  // What has arrived.
  /** @type {Source | null} */
  source = null;
  /** @type {Outline | null} */
  outline = null;
  /** @type {Windows<Frame[]> | null} */
  frames = null;
  /** @type {Windows<Texts> | null} */
  texts = null;
  failure = ""; // why a part of this timeline did not arrive
  queueNotice = ""; // why its frames are late

  // What is on show.
  /** @type {Frame | null} It lags behind the view while waiting. */
  shown = null;
  isLoading = true; // nothing has been shown yet
  isWaiting = false; // the frame of the view's step is on its way
  isGuessing = false; // the answer is hidden until a pair is picked
  drawnFor = ""; // the size and theme that the charts were last drawn for

  isPlaying = false;
  playTimer = 0;
  /** @type {number | undefined} Set while a report to the host is due. */
  reportTimer;
}

/**
 * What a player needs from the place where it runs.
 * @typedef {object} Host
 * @property {boolean} isMain A page's main player hears keys from anywhere, and can present.
 * @property {() => Promise<Plotly>} loadPlotly It is large, so only curves in view ask for it.
 * @property {() => void} [moved] Called at every move.
 * @property {(view: View, hasTyped: boolean) => void} [settled] Called once the moves stop.
 * @property {(choice: string) => void} [picked] Called when another merge is picked to win.
 */

/**
 * A panel listens for the changes that it shows, and then reads the state.
 * @typedef {object} Panel
 * @property {(outline: Outline) => void} [onOutline] A timeline was opened.
 * @property {(outline: Outline) => void} [onStep] The step was set. Its frame may come later.
 * @property {(frame: Frame, step: number) => void} [onFrame] Another frame is on show.
 * @property {() => void} [onChange] Anything else in the state may have changed.
 * @property {() => void} [onRedraw] The charts have a new timeline, size or theme.
 */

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
