// The player as a Streamlit component; bpe_ui/widgets/player.py is the other side.

import { showQuery } from "../../server.js";
import { lasting } from "../../streamlit_compat.js";
import { bringIntoView } from "../input.js";
import { createPlayer, redrawIfRestyled } from "../player.js";
import { fetchPlotly, sourceFor } from "./fetching.js";

/** @import { Player } from "../playback.js" */
/** @import { Host, View } from "../state.js" */
/** @import { Ready } from "./fetching.js" */

/**
 * What Python says at each run of the page.
 * @typedef {object} PageData
 * @property {string} ticket Changes when there is another timeline, or another session.
 * @property {string} timeline The same in every session.
 * @property {number} revision Changes when the page itself sets the view.
 * @property {string} param
 * @property {string} textParam
 * @property {boolean} isDemo It plays once by itself, and leaves the address alone.
 * @property {View} view
 * @property {boolean} canPick
 * @property {Ready | null} ready Only in the first run that shows this ticket.
 * @property {string} plotly The name of its file.
 */

/** @typedef {LabComponent<PageData>} Component */

const DEMO_SPEED = 2;

class Mounted {
  /** @type {PageData | undefined} */
  #previous;
  #ownsText = false; // the newest text was typed in the player, not elsewhere on the page

  /** @param {Component} component Each run of the page replaces it. */
  constructor(component) {
    const { parentElement, data } = component;
    /** @type {Host} */
    const host = {
      isMain: data.param === "step",
      loadPlotly: () => fetchPlotly(this.component.data.plotly),
      settled: (view, hasTyped) => this.#sendView(view, hasTyped),
    };
    this.component = component;
    this.player = createPlayer(parentElement, host);
    if (!data.isDemo) host.moved = keepStepInAddress(this.player, data.param);
    if (data.canPick) host.picked = (choice) => this.component.setTriggerValue("pick", choice);
    this.closing = this.player.closing;
    addEventListener("lab-collect", ({ detail }) => this.#addEdits(detail), this.closing);
  }

  /** @param {Component} component */
  update(component) {
    const [data, previous] = [component.data, this.#previous];
    this.component = component;
    this.#previous = data;
    if (data.timeline !== previous?.timeline) void this.followTimeline(data);
    else if (data.ticket !== previous.ticket) void this.resumeInNewSession(data);
    else if (data.revision !== previous.revision) this.followView(data.view);
    else this.followText(data.view.text);
    requestAnimationFrame(() => redrawIfRestyled(this.player)); // the theme may have changed
  }

  /** @param {PageData} data */
  async followTimeline({ ticket, ready, view, isDemo }) {
    const { player } = this;
    const { state } = player;
    // After a corpus is chosen with the mouse, the keys should play rather than edit its menu.
    const isInMenu = document.activeElement?.matches(`.st-key-toolbar select`);
    if (isInMenu && state.byPointer) player.takeFocus();
    const newestText = state.hasTyped ? state.view.text : view.text;
    await player.open(sourceFor(player, { ticket, ready }), { ...view, text: newestText });
    if (!isDemo || !state.outline || view.step > 0) return;
    player.change({ speed: DEMO_SPEED });
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) player.goTo(state.outline.last);
    else player.play();
  }

  /**
   * A new session has the same timeline. The visitor may have moved since, so keep their view.
   * @param {PageData} data
   */
  async resumeInNewSession({ ticket, ready }) {
    const { player } = this;
    const { state } = player;
    const verdicts = new Map(state.verdicts);
    const wasPlaying = state.isPlaying;
    await player.open(sourceFor(player, { ticket, ready }));
    state.verdicts = verdicts;
    if (wasPlaying) player.play();
    player.refresh();
  }

  /**
   * The page has set the view, for example after the visitor chose who wins a tie.
   * @param {View} view
   */
  followView(view) {
    const { player } = this;
    this.#ownsText = false;
    player.pause();
    player.cancelReport();
    Object.assign(player.state.view, { guess: view.guess, present: view.present });
    player.setText(view.text);
    player.goTo(view.step, { report: false });
    if (player.host.isMain) bringIntoView(player);
  }

  /**
   * The text may have been edited in another box on the page.
   * @param {string} text
   */
  followText(text) {
    const { state, root } = this.player;
    const mayBeTyping = state.hasTyped || root.querySelector("textarea") === document.activeElement;
    if (mayBeTyping || text === state.view.text) return;
    this.#ownsText = false;
    this.player.setText(text);
    this.player.refresh({ report: false });
  }

  /**
   * @param {View} view
   * @param {boolean} hasTyped
   */
  #sendView({ text, ...position }, hasTyped) {
    // The text stays in every later report, since Streamlit may deliver only the last of two.
    this.#ownsText ||= hasTyped;
    this.component.setStateValue("view", {
      ...position,
      ...(this.#ownsText ? { text } : {}),
      ticket: this.component.data.ticket,
      revision: this.component.data.revision,
      sent: Date.now(), // so that a report equal to the last one still counts as a change
    });
  }

  /**
   * Adds the changes that Python has not heard of yet, so that the browser can store them too.
   * @param {Record<string, string>} edits
   */
  #addEdits(edits) {
    const { view, hasTyped } = this.player.state;
    const { param, textParam, view: known } = this.component.data;
    if (view.step !== known.step) edits[param] = String(view.step);
    if ((hasTyped || this.#ownsText) && view.text !== known.text) edits[textParam] = view.text;
    if (!this.player.host.isMain) return;
    if (view.guess !== known.guess) edits.guess = view.guess ? "1" : "0";
    if (view.present !== known.present) edits.present = view.present ? "1" : "0";
  }
}

const ADDRESS_DELAY_MS = 120; // browsers limit how often the address may change

/**
 * So that a reload or a copied address opens on the step. Call the result after each move.
 * @param {Player} player
 * @param {string} param The step's name in the address.
 */
function keepStepInAddress({ state, closing }, param) {
  const ownPage = location.pathname;
  /** @type {number | undefined} */
  let timer;

  function showStep() {
    timer = undefined;
    if (location.pathname !== ownPage) return;
    const url = new URL(location.href);
    url.searchParams.set(param, String(state.view.step));
    showQuery(url.search);
  }

  // page.js sends this after it writes Python's address, whose step may be old.
  addEventListener("lab-address", showStep, { signal: closing.signal });
  closing.signal.addEventListener("abort", () => clearTimeout(timer));
  return () => {
    timer ??= setTimeout(showStep, ADDRESS_DELAY_MS);
  };
}

export default lasting(Mounted);
