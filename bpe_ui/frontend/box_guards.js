// Guards for every box on the page, Streamlit's own included.

import { hideToast, showToast } from "./elements.js";
import { STREAMLIT } from "./streamlit_compat.js";

/**
 * The next message's Remove takes the place of this one's, and would get a double click's second half.
 * @param {MouseEvent} event
 */
export function removeOnlyOnce(event) {
  const { target, detail } = event;
  if (detail > 1 && target instanceof Element && target.closest("[class*=st-key-remove-]"))
    event.stopPropagation();
}

const MOST_BYTES_PER_UNIT = 3; // of UTF-8, for one unit of a JavaScript string

/**
 * A value of over 25 MB would break the page's connection, so refuse text over the limit.
 * @param {InputEvent | ClipboardEvent} event
 * @param {number} usualLimit In bytes. A box may have its own, in data-limit.
 */
export function refuseOverLimit(event, usualLimit) {
  const { target } = event;
  if (!(target instanceof HTMLElement)) return;
  const added = event instanceof InputEvent ? event.data : event.clipboardData?.getData("text");
  if (!added) return;
  const limit = Number(target.dataset.limit ?? usualLimit);
  const text = unselected(target) + added;
  const size = text.length * MOST_BYTES_PER_UNIT > limit ? new Blob([text]).size : 0;
  if (size <= limit) return hideToast("limit");
  event.preventDefault();
  event.stopPropagation();
  const sizes = `${size.toLocaleString("en")} bytes, and the limit is ${limit / 1e6} MB`;
  const cure = target.dataset.cure ?? "Use a part of it.";
  showToast("limit", `That text would be ${sizes}, so it was not added. ${cure}`);
}

/** @param {HTMLElement} box */
function unselected(box) {
  if (!(box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement)) return "";
  return box.value.slice(0, box.selectionStart ?? 0) + box.value.slice(box.selectionEnd ?? 0);
}

/**
 * Streamlit's inputs send their value when they lose the focus. Esc closes a popover without that,
 * so the value would be lost.
 * @param {KeyboardEvent} event
 */
export function keepOnEscape({ key, target }) {
  const isInPanel = target instanceof HTMLInputElement && target.closest(STREAMLIT.popover);
  if (key !== "Escape" || !isInPanel || target.role === "combobox") return;
  target.blur();
  target.focus();
}
