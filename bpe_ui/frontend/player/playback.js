// Playing a timeline: opening it, moving through it, showing its frames and reporting the step.

import { State } from "./state.js";
import { Windows } from "./windows.js";

/** @import { Outline, Source } from "./outline.js" */
/** @import { Host, Panel, View } from "./state.js" */

export const SPEEDS = [0.5, 1, 2, 5, 20];
const QUIET_MS = 400;
const NO_ANSWER = "The server is not answering. This page carries on when it is back.";

export class Player {
  state = new State();
  /** @type {Panel[]} */
  panels = [];
  /** Its signal removes the listeners outside the root. */
  closing = new AbortController();

  /**
   * @param {HTMLElement} root
   * @param {Host} host
   */
  constructor(root, host) {
    this.root = root;
    this.host = host;
    this.closing.signal.onabort = () => {
      this.pause();
      this.cancelReport();
      root.remove();
    };
  }

  /**
   * Tells the panels of a change, so that the code which made it need not know them.
   * @param {(panel: Panel) => void} tell
   */
  announce(tell) {
    for (const panel of this.panels) tell(panel);
  }

  /** @param {Partial<State>} [changes] */
  change(changes) {
    Object.assign(this.state, changes);
    this.announce((panel) => panel.onChange?.());
  }

  takeFocus() {
    this.root.focus({ preventScroll: true });
  }

  /**
   * The step changes at once, whether or not its frame is here, so that no key press is lost.
   * @param {number} step
   * @param {{report?: boolean}} [options] A move that the host asked for needs no report.
   */
  goTo(step, { report = true } = {}) {
    const { outline, view } = this.state;
    if (!outline) {
      view.step = Math.max(step, 0); // the last step is not known yet
      return;
    }
    const target = Math.min(Math.max(step, outline.first), outline.last);
    this.state.isForward = target === view.step + 1;
    view.step = target;
    this.announce((panel) => panel.onStep?.(outline));
    this.#fetchAround(outline);
    this.paint();
    this.host.moved?.();
    if (report) this.#reportWhenQuiet();
  }

  /**
   * Shows and reports a change to the view that left its step as it was.
   * @param {{report?: boolean}} [options]
   */
  refresh(options) {
    this.goTo(this.state.view.step, options);
  }

  play() {
    const { outline, view } = this.state;
    if (!outline) return;
    if (view.step >= outline.last) this.goTo(outline.first);
    this.change({ isPlaying: true });
    this.#tickSoon(outline.last);
  }

  pause() {
    clearTimeout(this.state.playTimer);
    this.change({ isPlaying: false });
  }

  /** @param {number} last */
  #tickSoon(last) {
    const { state } = this;
    state.playTimer = setTimeout(() => {
      // Playing never skips a step that the visitor has not seen, or has not answered.
      if (!state.isWaiting && !state.isGuessing) this.goTo(state.view.step + 1);
      if (state.view.step < last) return this.#tickSoon(last);
      this.pause();
      this.refresh();
    }, 1000 / state.speed);
  }

  /**
   * The panels keep showing the previous timeline until this one arrives, so nothing flashes.
   * @param {Source} source
   * @param {Partial<View>} [view] What it leaves out stays as it is.
   */
  async open(source, view = {}) {
    const { state } = this;
    this.pause();
    this.cancelReport();
    state.verdicts.clear();
    // What is still on show must not pass for the new timeline.
    this.change({ source, outline: null, frames: null, texts: null, shown: null, isWaiting: true });
    Object.assign(state, { failure: "", queueNotice: "" });
    Object.assign(state.view, view);
    const sent = await source.outline().catch((error) => this.#fail(source, error));
    const isReplaced = source !== state.source;
    if (!sent || isReplaced) return;

    const outline = { first: 0, ...sent };
    state.outline = outline;
    state.frames = this.#windowsFor(source, source.frames);
    this.announce((panel) => panel.onOutline?.(outline));
    this.setText(state.view.text);
    this.refresh({ report: false });
    this.announce((panel) => panel.onRedraw?.());
  }

  /**
   * Drops the pictures of the previous text. The next move fetches those of this one.
   * @param {string} text
   */
  setText(text) {
    const { source, outline, view } = this.state;
    view.text = text;
    if (source && outline?.titles.text)
      this.state.texts = this.#windowsFor(source, (number) => source.texts(number, text));
    this.change();
  }

  /**
   * @param {Source} source
   * @param {Error} error
   */
  #fail(source, error) {
    if (source !== this.state.source) return; // another timeline has been opened since
    // A TypeError is how fetch says that nothing answered.
    const failure = error instanceof TypeError ? NO_ANSWER : error.message;
    this.pause();
    // With nothing shown, the next frame replaces the message, even if it is the same frame.
    this.change({ failure, shown: null, isLoading: false, isWaiting: false, isGuessing: false });
  }

  /**
   * @template Content
   * @param {Source} source
   * @param {(number: number) => Promise<Content>} load
   */
  #windowsFor(source, load) {
    return new Windows(
      load,
      () => this.paint(),
      (error) => this.#fail(source, error),
    );
  }

  /**
   * Asks for the step's own window first, and then for those that the visitor may reach next.
   * @param {Outline} outline
   */
  #fetchAround(outline) {
    const { step } = this.state.view;
    const ahead = Math.min(step + outline.window, outline.last);
    const behind = step - outline.window / 2;
    const steps = [step, ahead, behind].filter((each) => each >= outline.first);
    const numbers = steps.map((each) => locate(outline, each).number);
    this.state.frames?.want(numbers);
    this.state.texts?.want(numbers);
  }

  /** Shows the view's step. Until its frame is here, the previous frame stays on show. */
  paint() {
    const { state } = this;
    const { outline, view } = state;
    if (!outline) return;
    const { number, place } = locate(outline, view.step);
    const frame = this.#openingAtStep()?.frame ?? state.frames?.get(number)?.[place];
    const isNew = frame && frame !== state.shown;

    state.isWaiting = !frame;
    if (frame) {
      const asksForGuess = view.guess && Boolean(frame.guess);
      state.isGuessing = asksForGuess && !state.verdicts.has(view.step);
      Object.assign(state, { isLoading: false, failure: "", shown: frame });
    }
    this.change();
    if (isNew) this.announce((panel) => panel.onFrame?.(frame, view.step));
  }

  /** The visitor's text as it is encoded at the view's step, if that has arrived. */
  textPicture() {
    const { outline, view } = this.state;
    if (!outline) return undefined;
    const { number, place } = locate(outline, view.step);
    const texts = this.state.texts?.get(number);
    if (texts) return texts.pictures[texts.steps[place]];
    const opening = this.#openingAtStep();
    return opening?.text === view.text ? opening.picture : undefined;
  }

  #openingAtStep() {
    const { source, view } = this.state;
    return source?.opening?.step === view.step ? source.opening : undefined;
  }

  /** A report reruns the page, so it waits for a quiet moment. */
  #reportWhenQuiet() {
    this.cancelReport();
    if (this.state.isPlaying) return;
    this.state.reportTimer = setTimeout(() => this.reportNow(), QUIET_MS);
  }

  /** Does nothing if the host already knows the view. */
  reportNow() {
    const { state } = this;
    const hasNews = state.reportTimer !== undefined || state.isPlaying;
    if (!hasNews) return;
    this.cancelReport();
    this.host.settled?.({ ...state.view }, state.hasTyped);
    state.hasTyped = false;
  }

  cancelReport() {
    clearTimeout(this.state.reportTimer);
    this.state.reportTimer = undefined;
  }
}

/**
 * Which window holds a step, and the step's place in it.
 * @param {Outline} outline
 * @param {number} step
 */
function locate(outline, step) {
  return { number: Math.floor(step / outline.window), place: step % outline.window };
}
