// Why a step is late, while its frames wait in the server's queue.

import { addElement } from "./dom.js";

/** @import { Panel } from "../state.js" */

/**
 * @param {Element} parent
 * @returns {Panel}
 */
export function queuePanel(parent) {
  const line = addElement(parent, '<p class="note queue" aria-live="polite"></p>');
  return {
    onOutline() {
      line.textContent = "";
    },
    onQueue(notice) {
      line.textContent = notice;
    },
  };
}
