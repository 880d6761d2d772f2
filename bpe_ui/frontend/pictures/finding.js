// Which pictures are on the page now, and what each is called.

import { STREAMLIT } from "../streamlit_compat.js";

/** @import { Picture } from "./saving.js" */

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
export function picturesOnPage() {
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
