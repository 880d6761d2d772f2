// Start here. Everything that a player knows is in one State object, and data runs one way:
//
//   a key, a click or a host -> transport.js -> the state -> announce() -> panels/ -> the page
//
// The player holds no tokenizer logic. A source hands it finished frames, and in a downloaded
// file that source cuts the text with cutting/.

/** @import { Plotly } from "./panels/plotly.js" */
/** @import { Frame, Outline, Source, Texts } from "./reel.js" */
/** @import { Windows } from "./windows.js" */

/**
 * The part of the state that a link holds, and that the page is told.
 * @typedef {{step: number, text: string, guess: boolean, present: boolean}} View
 */

/** @typedef {{words: string, isRight: boolean}} Verdict */

/**
 * @typedef {object} State
 *
 * What the visitor chose:
 * @property {View} view
 * @property {number} speed Steps a second.
 * @property {Map<number, Verdict>} verdicts How the guess at each step went.
 * @property {boolean} isForward The last move was one step on, so its merge is animated.
 * @property {boolean} byPointer The pointer was used more recently than the Tab key.
 * @property {boolean} hasTyped The text was edited here, and the host has not been told yet.
 *
 * What has arrived:
 * @property {Source | null} source
 * @property {Outline | null} outline
 * @property {Windows<Frame[]> | null} frames
 * @property {Windows<Texts> | null} texts
 * @property {string | null} failure Why something last failed to arrive.
 *
 * What is on show:
 * @property {{step: number, frame: Frame} | null} shown It lags behind the view while waiting.
 * @property {boolean} isLoading Nothing has been shown yet.
 * @property {boolean} isWaiting The frame of the view's step is on its way.
 * @property {boolean} isGuessing The answer is hidden until a pair is picked.
 * @property {string} drawnFor The size and theme that the charts were last drawn for.
 *
 * What is due:
 * @property {number | undefined} playTimer Set exactly while playing.
 * @property {number | undefined} reportTimer Set while a report to the host is due.
 */

/**
 * What a player needs from the place where it runs.
 * @typedef {object} Host
 * @property {boolean} isMain A page's main player hears keys from anywhere, and can present.
 * @property {() => Promise<Plotly>} loadPlotly It is large, so only curves in view ask for it.
 * @property {() => void} [moved] Called at every move.
 * @property {(view: View, hasTyped: boolean) => void} [rested] Called once the moves stop.
 * @property {(choice: string) => void} [picked] Called when another merge is picked to win.
 */

/**
 * A panel listens for the changes that it shows, and then reads the state.
 * @typedef {object} Panel
 * @property {(outline: Outline) => void} [onOutline] A reel was opened.
 * @property {(outline: Outline) => void} [onStep] The step was set. Its frame may come later.
 * @property {(outline: Outline) => void} [onPaint] The view changed, or a window arrived.
 * @property {(frame: Frame, step: number) => void} [onFrame] Another frame is on show.
 * @property {() => void} [onText]
 * @property {() => void} [onPlayOrPause]
 * @property {() => void} [onSpeed]
 * @property {() => void} [onJump] The visitor wants to type a step.
 * @property {(notice: string) => void} [onQueue] Frames wait for a worker; "" when they do not.
 * @property {(message: string) => void} [onFailure]
 * @property {() => void} [onRedraw] The charts have a new reel, size or theme.
 * @property {() => void} [onClose]
 */

/**
 * @typedef {object} Player
 * @property {State} state
 * @property {Host} host
 * @property {HTMLElement} root
 * @property {Panel[]} panels
 * @property {AbortController} closing Its signal removes the listeners outside the root.
 */

/** @returns {State} */
export function initialState() {
  return {
    view: { step: 0, text: "", guess: false, present: false },
    speed: 1,
    verdicts: new Map(),
    isForward: false,
    byPointer: false,
    hasTyped: false,

    source: null,
    outline: null,
    frames: null,
    texts: null,
    failure: null,

    shown: null,
    isLoading: true,
    isWaiting: false,
    isGuessing: false,
    drawnFor: "",

    playTimer: undefined,
    reportTimer: undefined,
  };
}

/** @param {State} state */
export function isPlaying(state) {
  return state.playTimer !== undefined;
}

/**
 * Tells the panels of a change, so that the code which made it need not know them.
 * @param {Player} player
 * @param {(panel: Panel) => void} tell
 */
export function announce(player, tell) {
  for (const panel of player.panels) tell(panel);
}
