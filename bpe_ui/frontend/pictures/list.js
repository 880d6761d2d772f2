// The pictures now on the page, each with its two buttons. It exists only while the menu is open.

import { addElement } from "../dom.js";
import { STREAMLIT } from "../streamlit_compat.js";
import { savePicture } from "./saving.js";

/** @import { Picture } from "./saving.js" */

const FORMATS = ["SVG", "PNG"];
const HINT = "Both are made for a white slide. SVG stays sharp, and you can edit its text.";
const NO_PICTURE = "There is no picture on this page now.";
const NOT_SAVED = "This picture could not be saved. Load the page again, and try once more.";

/** @param {LabComponent<null>} component */
export default function renderPictureList({ parentElement }) {
  parentElement.querySelector(".picture-list")?.remove();
  const holder = addElement(parentElement, '<div class="lab picture-list"></div>');
  const list = addElement(holder, "<ul></ul>");
  const status = addElement(holder, '<p class="aside" role="status"></p>');
  let listed = "";

  function showPictures() {
    const names = picturesOnPage().map(({ name }) => name);
    if (JSON.stringify(names) === listed) return;
    listed = JSON.stringify(names);
    list.replaceChildren(...names.map((name) => pictureRow(name, status)));
    status.textContent = names.length > 0 ? HINT : NO_PICTURE;
  }

  // The menu is at the top of the page, so it can be drawn before the pictures are.
  const watcher = new MutationObserver(() => {
    if (holder.isConnected) showPictures();
    else watcher.disconnect(); // a later run has replaced this list
  });
  const page = document.querySelector(STREAMLIT.main);
  if (page) watcher.observe(page, { childList: true, subtree: true });
  showPictures();
  return () => watcher.disconnect();
}

/**
 * @param {string} name
 * @param {HTMLElement} status
 */
function pictureRow(name, status) {
  const row = document.createElement("li");
  addElement(row, "<span></span>").textContent = name;
  for (const format of FORMATS) {
    const button = addElement(row, `<button>${format}</button>`);
    button.ariaLabel = `${name} as ${format}`;
    button.onclick = async () => {
      // Looked up now, since Streamlit may have replaced the element.
      const picture = picturesOnPage().find((each) => each.name === name);
      try {
        status.textContent = picture ? await savePicture(picture, format) : NOT_SAVED;
      } catch (error) {
        status.textContent = NOT_SAVED;
        throw error;
      }
    };
  }
  return row;
}

// Which pictures are on the page now, and what each is called.

/**
 * The first selector that fits an element names it. Python names a picture with `data-picture`.
 * @type {[string, (element: HTMLElement) => string | null | undefined][]}
 */
const KINDS = [
  ["[data-picture]", (element) => element.dataset.picture],
  [".player:has(.lattice)", () => "The lattice, with its sentence"],
  [".player", () => "The player"],
  [".player .scroll:has(> .lattice)", () => "The lattice"],
  [".player .cut", () => "Your text, cut"],
  [".player :is(.main:not(:has(.lattice)), .side, .curves section)", headingIn],
  [".js-plotly-plot:not(.player *)", (chart) => chart.closest("[aria-label]")?.ariaLabel],
  [".lab .figure", (figure) => headingIn(figure.closest(`.passage, .st-key-tour-own`))],
  [".lab > .card:has(.chips)", (card) => card.querySelector(":scope > b")?.textContent],
  [".lab > .chips", tabOf],
  [".lab .scroll:has(.chip):not(:has(button), :is([data-picture], .player, .figure) *)", tabOf],
];

/** @returns {Picture[]} In the order of the page. */
function picturesOnPage() {
  const selector = KINDS.map(([each]) => each).join();
  const found = document.querySelectorAll(`${STREAMLIT.main} :is(${selector})`);
  /** @type {Map<string, number>} */
  const uses = new Map();
  return [...found].filter(isShown).map((element) => {
    const name = KINDS.find(([each]) => element.matches(each))?.[1](element) || "Tokens";
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    return { name: use > 1 ? `${name} (${use})` : name, element };
  });
}

/**
 * @param {Element} element
 * @returns {element is HTMLElement}
 */
function isShown(element) {
  const isEmpty = !element.textContent?.trim();
  return !isEmpty && element.checkVisibility({ visibilityProperty: true });
}

/** @param {Element | null} part */
function headingIn(part) {
  return part?.querySelector("h2, h3")?.textContent;
}

/** @param {Element} element */
function tabOf(element) {
  const tab = element.closest(STREAMLIT.tabs)?.querySelector(STREAMLIT.selectedTab);
  return tab?.textContent;
}
