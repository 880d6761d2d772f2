// The player as a Streamlit component; bpe_ui/widgets/player.py is the other side.

import { askServer, labUrl, showQuery } from "../../server.js";
import { keyedContainer } from "../../streamlit_compat.js";
import { bringIntoView, takeFocus } from "../input.js";
import {
  cancelReport,
  goTo,
  openTimeline,
  pause,
  play,
  refresh,
  setSpeed,
  setText,
} from "../playback.js";
import { closePlayer, createPlayer, redrawIfRestyled } from "../player.js";
import { announce, isPlaying } from "../state.js";

/** @import { Host, Opening, Outline, Player, Source, View } from "../state.js" */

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

/**
 * What lasts from one run of the page to the next.
 * @typedef {object} Mounted
 * @property {Player} player
 * @property {Component} component From the latest run.
 * @property {boolean} ownsText The newest text was typed in the player, not elsewhere on the page.
 */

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
  const mounted = mountedIn.get(parentElement) ?? mount(component);
  const { player } = mounted;
  mountedIn.set(parentElement, mounted);
  mounted.component = component;

  if (data.timeline !== previous?.timeline) void followTimeline(player, data);
  else if (data.ticket !== previous.ticket) void resumeInNewSession(player, data);
  else if (data.revision !== previous.revision) followView(mounted, data.view);
  else followText(mounted, data.view.text);

  requestAnimationFrame(() => redrawIfRestyled(player)); // the theme may have changed
  return () => {
    mountedIn.delete(parentElement);
    closePlayer(player);
  };
}

/** @param {Component} component */
function mount(component) {
  const { parentElement, data } = component;
  /** @type {Host} */
  const host = {
    isMain: data.param === "step",
    loadPlotly: () => fetchPlotly(mounted.component.data.plotly),
  };
  const player = createPlayer(parentElement, host);
  /** @type {Mounted} */
  const mounted = { player, component, ownsText: false };
  if (!data.isDemo) host.moved = keepStepInAddress(player, data.param);
  host.settled = (view, hasTyped) => sendView(mounted, view, hasTyped);
  if (data.canPick) host.picked = (choice) => mounted.component.setTriggerValue("pick", choice);
  const { signal } = player.closing;
  addEventListener("lab-collect", ({ detail }) => addEdits(mounted, detail), { signal });
  return mounted;
}

/**
 * Adds the changes that Python has not heard of yet, so that the browser can store them too.
 * @param {Mounted} mounted
 * @param {Record<string, string>} edits
 */
function addEdits({ player, component, ownsText }, edits) {
  const { view, hasTyped } = player.state;
  const { param, textParam, view: known } = component.data;
  if (view.step !== known.step) edits[param] = String(view.step);
  if ((hasTyped || ownsText) && view.text !== known.text) edits[textParam] = view.text;
  if (!player.host.isMain) return;
  if (view.guess !== known.guess) edits.guess = view.guess ? "1" : "0";
  if (view.present !== known.present) edits.present = view.present ? "1" : "0";
}

/**
 * @param {Player} player
 * @param {string} ticket The server's name for one visitor's timeline.
 * @param {Ready | null} ready
 */
function sourceFor(player, ticket, ready) {
  const route = `reel/${ticket}`;
  /** @param {string} notice */
  const onQueue = (notice) => {
    if (source === player.state.source) announce(player, (panel) => panel.onQueue?.(notice));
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
 * A new session has the same timeline. The visitor may have moved since, so keep their view.
 * @param {Player} player
 * @param {PageData} data
 */
async function resumeInNewSession(player, { ticket, ready }) {
  const { state } = player;
  const verdicts = new Map(state.verdicts);
  const wasPlaying = isPlaying(state);
  await openTimeline(player, sourceFor(player, ticket, ready));
  state.verdicts = verdicts;
  if (wasPlaying && state.outline) play(player, state.outline);
  refresh(player);
}

/**
 * @param {Mounted} mounted
 * @param {View} view
 * @param {boolean} hasTyped
 */
function sendView(mounted, { text, ...position }, hasTyped) {
  const { component } = mounted;
  // The text stays in every later report, since Streamlit may deliver only the last of two.
  mounted.ownsText ||= hasTyped;
  component.setStateValue("view", {
    ...position,
    ...(mounted.ownsText ? { text } : {}),
    ticket: component.data.ticket,
    revision: component.data.revision,
    sent: Date.now(), // so that a report equal to the last one still counts as a change
  });
}

/**
 * @param {Player} player
 * @param {PageData} data
 */
async function followTimeline(player, { ticket, ready, view, isDemo }) {
  const { state } = player;
  // After a corpus is chosen with the mouse, the keys should play rather than edit its menu.
  const isInMenu = document.activeElement?.matches(`${keyedContainer("toolbar")} select`);
  if (isInMenu && state.byPointer) takeFocus(player);
  const newestText = state.hasTyped ? state.view.text : view.text;
  await openTimeline(player, sourceFor(player, ticket, ready), { ...view, text: newestText });
  if (!isDemo || !state.outline || view.step > 0) return;
  setSpeed(player, DEMO_SPEED);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) goTo(player, state.outline.last);
  else play(player, state.outline);
}

/**
 * The page has set the view, for example after the visitor chose who wins a tie.
 * @param {Mounted} mounted
 * @param {View} view
 */
function followView(mounted, view) {
  const { player } = mounted;
  mounted.ownsText = false;
  pause(player);
  cancelReport(player.state);
  Object.assign(player.state.view, { guess: view.guess, present: view.present });
  setText(player, view.text);
  goTo(player, view.step, { report: false });
  if (player.host.isMain) bringIntoView(player);
}

/**
 * The text may have been edited in another box on the page.
 * @param {Mounted} mounted
 * @param {string} text
 */
function followText(mounted, text) {
  const { player } = mounted;
  const { state, root } = player;
  const mayBeTyping = state.hasTyped || root.querySelector("textarea") === document.activeElement;
  if (mayBeTyping || text === state.view.text) return;
  mounted.ownsText = false;
  setText(player, text);
  refresh(player, { report: false });
}

// Everything that the player asks of the server; bpe_ui/player/routes.py is the other side.

/** @typedef {Opening & {outline?: Outline}} Ready What came with the page, and need not be fetched. */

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
