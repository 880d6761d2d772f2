// Where the keyboard's focus goes, and what keeps in view. Streamlit leaves these to us.

import { STREAMLIT } from "./streamlit_compat.js";

/** Menus that change the page at once. */
const ACTING_MENUS = ".menu select, select.what-if";

const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";
// What must be seen: a refusal in a long panel, and the open tab in a long row of them.
const NEWS = `${STREAMLIT.popoverBody} [role=alert], [role=tab]${STREAMLIT.selectedTab}`;
const SCROLL_MARGIN = 64; // the menu bar covers this much

export function guideFocus() {
  addEventListener("keydown", openMenu, { capture: true });
  addEventListener("keydown", keepInPanel, { capture: true });
  addEventListener("lab-show-tabs", showTabs);
  let [panel, opener] = /** @type {(Element | null)[]} */ ([null, null]);
  const seen = new WeakSet();
  // Once it has its size, which changes again when the font arrives.
  const sizes = new ResizeObserver((all) => {
    for (const { target } of all) {
      if (target.isConnected && target.matches(NEWS)) bringIntoItsBox(target);
      else sizes.unobserve(target);
    }
  });
  const look = () => {
    const now = document.querySelector(STREAMLIT.popoverBody);
    opener = document.querySelector(STREAMLIT.openPopoverButton) ?? opener;
    if (now !== panel) moveFocus(now ?? opener, panel);
    panel = now;
    for (const each of document.querySelectorAll(NEWS)) {
      if (!seen.has(each)) sizes.observe(each);
      seen.add(each);
    }
  };
  new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
  look(); // the page may have been drawn before this script arrived
}

/**
 * Into a panel that has opened, or back to the button of one that has closed.
 * @param {Element | null} target
 * @param {Element | null} closed
 */
function moveFocus(target, closed) {
  const isElsewhere = closed && document.activeElement !== document.body; // after a click outside
  if (!(target instanceof HTMLElement) || isElsewhere) return;
  if (!target.matches(FOCUSABLE)) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

/**
 * A panel is the last thing in the document, so Tab would leave it for the browser's own bar.
 * @param {KeyboardEvent} event
 */
function keepInPanel(event) {
  const panel = document.querySelector(STREAMLIT.popoverBody);
  if (event.key !== "Tab" || !panel) return;
  const stops = [
    .../** @type {NodeListOf<HTMLElement>} */ (panel.querySelectorAll(FOCUSABLE)),
  ].filter((each) => each.tabIndex >= 0 && !each.matches(":disabled") && each.checkVisibility());
  if (event.shiftKey) stops.reverse();
  const at = document.activeElement;
  if (panel.contains(at) && at !== panel && at !== stops.at(-1)) return;
  event.preventDefault();
  stops[0]?.focus();
}

/**
 * On Windows and Linux, a key changes a closed menu at once. Open it, so that Enter chooses.
 * @param {KeyboardEvent} event
 */
function openMenu(event) {
  const { target, key } = event;
  if (!(target instanceof HTMLSelectElement && target.matches(ACTING_MENUS))) return;
  const wouldChange = /^(Arrow.*|Page.*|Home|End|\S)$/.test(key);
  const isPlayers = /^(ArrowLeft|ArrowRight)$/.test(key) && document.querySelector(".player");
  if (!wouldChange || event.ctrlKey || event.metaKey || event.altKey || !target.showPicker) return;
  event.preventDefault();
  if (!isPlayers) target.showPicker();
}

/** @param {Element} element */
function bringIntoItsBox(element) {
  const row = element.closest("[role=tablist]");
  if (!row) return element.scrollIntoView({ block: "nearest" });
  const [tab, box] = [element.getBoundingClientRect(), row.getBoundingClientRect()];
  row.scrollLeft += tab.left - box.left - (box.width - tab.width) / 2;
}

export function showTabs() {
  const main = document.querySelector(STREAMLIT.main);
  const top = main?.querySelector(STREAMLIT.tabs)?.getBoundingClientRect().top ?? 0;
  if (top > innerHeight / 2) main?.scrollBy(0, top - SCROLL_MARGIN);
}
