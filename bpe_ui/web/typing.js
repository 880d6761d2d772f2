// Guards for every box on the page, Streamlit's own included.

import { hideToast, showToast } from "./toast.js";

const MOST_BYTES_PER_UNIT = 3; // of UTF-8, for one unit of a JavaScript string

/**
 * A value of over 25 MB would break the page's connection, so too much never gets into a box.
 * @param {InputEvent | ClipboardEvent} event
 * @param {number} usualLimit In bytes. A box may have its own, in data-limit.
 */
export function refuseTooMuch(event, usualLimit) {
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
  showToast("limit", `That text would be ${sizes}, so it was not added. Use a part of it.`);
}

/** @param {HTMLElement} box */
function unselected(box) {
  if (!(box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement)) return "";
  return box.value.slice(0, box.selectionStart ?? 0) + box.value.slice(box.selectionEnd ?? 0);
}

/**
 * Streamlit's boxes report when they lose the focus, which Esc closing their panel does not do.
 * @param {KeyboardEvent} event
 */
export function keepOnEscape({ key, target }) {
  const isInPanel = target instanceof HTMLInputElement && target.closest("[role=dialog]");
  if (key !== "Escape" || !isInPanel || target.role === "combobox") return;
  target.blur();
  target.focus();
}
