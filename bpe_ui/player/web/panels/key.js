// What the marks in the frames mean.

import { addElement, fillHtml } from "./dom.js";

/** @import { Panel } from "../state.js" */

/**
 * @param {Element} parent
 * @returns {Panel}
 */
export function keyPanel(parent) {
  const line = addElement(parent, '<div class="marks"></div>');
  return { onOutline: (outline) => fillHtml(line, outline.key) };
}
