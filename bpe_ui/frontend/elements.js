// Small pieces that several scripts use: a message, a download and a text area.

import { addElement, findAs, findIn } from "./dom.js";

const TEXT_AREA_HTML = `
  <label class="lab text-box"><span></span><textarea dir="auto" spellcheck="false"></textarea></label>`;

/**
 * Shows a short message over the page. It replaces the last message of the same kind.
 * @param {string} kind
 * @param {string} message
 * @param {{closable?: boolean}} [options]
 */
export function showToast(kind, message, { closable = true } = {}) {
  hideToast(kind);
  const toast = document.createElement("div");
  toast.className = `lab toast ${kind}`;
  toast.role = closable ? "alert" : "status";
  toast.textContent = message;
  if (closable) addElement(toast, "<button>OK</button>").onclick = () => toast.remove();
  document.body.append(toast);
}

/** @param {string} kind */
export function hideToast(kind) {
  document.querySelector(`.toast.${kind}`)?.remove();
}

/**
 * Puts a file in the visitor's downloads.
 * @param {Blob} file
 * @param {string} name
 */
export function saveFile(file, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * A text area with its caption, made once and found again at each later run.
 * @param {HTMLElement} parent
 * @param {string} caption
 */
export function textArea(parent, caption) {
  const label = parent.querySelector("label") ?? addElement(parent, TEXT_AREA_HTML);
  findIn(label, "span").textContent = caption;
  return findAs(HTMLTextAreaElement, label, "textarea");
}
