// The player as a Streamlit component; bpe_ui/player/mount.py is the other side.

import { bringIntoView, takeFocus } from "../input/focus.js";
import { openReel, setText } from "../loading.js";
import { closePlayer, createPlayer, redrawIfRestyled } from "../player.js";
import { cancelReport } from "../reports.js";
import { announce, isPlaying } from "../state.js";
import { goTo, pause, play, refresh, setSpeed } from "../transport.js";
import { keepStepInAddress } from "./address.js";
import { fetchPlotly, serverSource } from "./routes.js";

/** @import { Host, Player, View } from "../state.js" */
/** @import { Ready } from "./routes.js" */

/**
 * What Python says at each run of the page.
 * @typedef {object} PageData
 * @property {string} ticket Changes when there is another reel, or another session.
 * @property {string} reel The same in every session.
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

  if (data.reel !== previous?.reel) void followReel(player, data);
  else if (data.ticket !== previous.ticket) void carryOn(player, data);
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
  host.rested = (view, hasTyped) => sendView(mounted, view, hasTyped);
  if (data.canPick) host.picked = (choice) => mounted.component.setTriggerValue("pick", choice);
  const { signal } = player.closing;
  addEventListener("lab-collect", ({ detail }) => addEdits(mounted, detail), { signal });
  return mounted;
}

/**
 * Where the player is ahead of the page, for the copy of the visit that the browser keeps.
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
 * @param {string} ticket
 * @param {Ready | null} ready
 */
function sourceFor(player, ticket, ready) {
  const source = serverSource(ticket, ready, (notice) => {
    if (source === player.state.source) announce(player, (panel) => panel.onQueue?.(notice));
  });
  return source;
}

/**
 * A new session has the same reel. The visitor may have stepped on meanwhile, so their view stands.
 * @param {Player} player
 * @param {PageData} data
 */
async function carryOn(player, { ticket, ready }) {
  const { state } = player;
  const verdicts = new Map(state.verdicts);
  const wasPlaying = isPlaying(state);
  await openReel(player, sourceFor(player, ticket, ready));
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
  // The text stays in every later report, in case Streamlit folds two of them into one.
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
async function followReel(player, { ticket, ready, view, isDemo }) {
  const { state } = player;
  // After a corpus is chosen, the arrow keys should step rather than edit its menu.
  if (document.activeElement?.matches(".st-key-toolbar select")) takeFocus(player);
  const newestText = state.hasTyped ? state.view.text : view.text;
  await openReel(player, sourceFor(player, ticket, ready), { ...view, text: newestText });
  if (!isDemo || !state.outline || view.step > 0) return;
  setSpeed(player, DEMO_SPEED);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) goTo(player, state.outline.last);
  else play(player, state.outline);
}

/**
 * The page has set the view, as a tie choice does.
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
  const mayBeTyping = state.hasTyped || root.contains(document.activeElement);
  if (mayBeTyping || text === state.view.text) return;
  mounted.ownsText = false;
  setText(player, text);
  refresh(player, { report: false });
}
