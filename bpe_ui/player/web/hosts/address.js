// Keeping the step in the address bar, so that a reload or a copied address opens on it.

import { showQuery } from "../../../web/place.js";

/** @import { Player } from "../state.js" */

const ADDRESS_DELAY_MS = 120; // browsers limit how often the address may change

/**
 * Returns the function to call after each move.
 * @param {Player} player
 * @param {string} param The step's name in the address.
 */
export function keepStepInAddress({ state, closing }, param) {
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

  // bpe_ui/web/page.js sends this after it writes Python's address, whose step may be old.
  addEventListener("lab-address", showStep, { signal: closing.signal });
  closing.signal.addEventListener("abort", () => clearTimeout(timer));
  return () => {
    timer ??= setTimeout(showStep, ADDRESS_DELAY_MS);
  };
}
