// Start here. Everything that a player knows is in one State object, and data runs one way:
//
//   a key, a click or a host -> playback.js -> the state -> announce() -> the panels -> the page
//
// The player holds no tokenizer logic. A source hands it finished frames, and in a downloaded
// file that source encodes the text with replay/. A host is the place where the player runs:
// the app, or that file.

/** @import { Plotly } from "./curves.js" */
/** @import { Frame, Outline, Source, Texts } from "./outline.js" */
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
