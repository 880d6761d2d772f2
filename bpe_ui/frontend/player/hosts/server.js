// The player as a Streamlit component; bpe_ui/widgets/player.py is the other side.

import { askServer, labUrl, showQuery } from "../../server.js";
import { keyedContainer } from "../../streamlit_compat.js";
import { bringIntoView } from "../input.js";
import { createPlayer, redrawIfRestyled } from "../player.js";

/** @import { Player } from "../playback.js" */
/** @import { Host, Opening, Outline, Source, View } from "../state.js" */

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

/** @type {WeakMap<HTMLElement, Mounted>} */
const mountedIn = new WeakMap();

const DEMO_SPEED = 2;

/**
 * Streamlit calls this whenever Python's data changes, and calls its result to remove the player.
 * @param {Component} component
 */
export default function renderComponent(component) {
  const { parentElement, data } = component;
  const previous = mountedIn.get(parentElement)?.component.data;
  const mounted = mountedIn.get(parentElement) ?? new Mounted(component);
  const { player } = mounted;
  mountedIn.set(parentElement, mounted);
  mounted.component = component;

  if (data.timeline !== previous?.timeline) void mounted.followTimeline(data);
  else if (data.ticket !== previous.ticket) void mounted.resumeInNewSession(data);
  else if (data.revision !== previous.revision) mounted.followView(data.view);
  else mounted.followText(data.view.text);

  requestAnimationFrame(() => redrawIfRestyled(player)); // the theme may have changed
  return () => {
    mountedIn.delete(parentElement);
    player.close();
  };
}

/** What lasts from one run of the page to the next. */
class Mounted {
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
    const { signal } = this.player.closing;
    addEventListener("lab-collect", ({ detail }) => this.#addEdits(detail), { signal });
  }

  /** @param {PageData} data */
  async followTimeline({ ticket, ready, view, isDemo }) {
    const { player } = this;
    const { state } = player;
    // After a corpus is chosen with the mouse, the keys should play rather than edit its menu.
    const isInMenu = document.activeElement?.matches(`${keyedContainer("toolbar")} select`);
    if (isInMenu && state.byPointer) player.takeFocus();
    const newestText = state.hasTyped ? state.view.text : view.text;
    await player.open(sourceFor(player, ticket, ready), { ...view, text: newestText });
    if (!isDemo || !state.outline || view.step > 0) return;
    player.setSpeed(DEMO_SPEED);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) player.goTo(state.outline.last);
    else player.play(state.outline);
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
    await player.open(sourceFor(player, ticket, ready));
    state.verdicts = verdicts;
    if (wasPlaying && state.outline) player.play(state.outline);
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

// Everything that the player asks of the server; bpe_ui/player/routes.py is the other side.

/** @typedef {Opening & {outline?: Outline}} Ready What came with the page, and need not be fetched. */

/**
 * @param {Player} player
 * @param {string} ticket The server's name for one visitor's timeline.
 * @param {Ready | null} ready
 */
function sourceFor(player, ticket, ready) {
  const route = `reel/${ticket}`;
  /** @param {string} notice */
  const onQueue = (notice) => {
    if (source === player.state.source) player.announce((panel) => panel.onQueue?.(notice));
  };
  /** @type {Source} */
  const source = {
    opening: ready ?? undefined,
    outline: async () => ready?.outline ?? fetchJson(route),
    frames: (number) => fetchFrames(`${route}/${number}`, onQueue),
    texts: (number, text) => fetchJson(`${route}/${number}`, { method: "POST", body: text }),
  };
  return source;
}

/**
 * A large run's frames may wait for a worker. The server answers 202 whenever the queue moves.
 * @param {string} path
 * @param {(notice: string) => void} onQueue
 */
async function fetchFrames(path, onQueue) {
  let place = 0;
  try {
    while (true) {
      const response = await askServer(`${path}?place=${place}`);
      const answer = await response.json();
      if (response.status !== 202) return answer;
      place = answer.place;
      onQueue(answer.notice);
    }
  } finally {
    if (place) onQueue("");
  }
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function fetchJson(path, options) {
  return (await askServer(path, options)).json();
}

/**
 * All the players of a page share one download.
 * @param {string} file Its name holds its version.
 */
function fetchPlotly(file) {
  // Streamlit's own bundle sets window.Plotly too, so keep this copy under another name.
  window.labPlotly ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = labUrl(file);
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      window.labPlotly = undefined; // so that the next to ask tries again
      reject(new Error(`${file} did not load.`));
    };
    document.head.append(script);
  });
  return window.labPlotly;
}

// Keeping the step in the address bar, so that a reload or a copied address opens on it.

const ADDRESS_DELAY_MS = 120; // browsers limit how often the address may change

/**
 * Returns the function to call after each move.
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
