// What every page needs from the browser: its address, and listeners for the whole document.

import { linkChips, walkChips } from "./linked_chips.js";
import { keepOnEscape, refuseTooMuch } from "./typing.js";

/** @param {LabComponent<{query: string, limit: number}>} component */
export default function renderPage({ data }) {
  history.replaceState(history.state, "", location.pathname + data.query);
  dispatchEvent(new Event("lab-address")); // a player knows its step better than Python does
  if (window.labIsListening) return;
  window.labIsListening = true;
  document.addEventListener("pointerover", linkChips);
  document.addEventListener("focusin", linkChips);
  document.addEventListener("keydown", walkChips);
  document.addEventListener("click", copyLink);
  const first = { capture: true };
  addEventListener("keydown", keepOnEscape, first);
  addEventListener("paste", (event) => refuseTooMuch(event, data.limit), first);
  addEventListener("beforeinput", (event) => refuseTooMuch(event, data.limit), first);
}

/** @param {MouseEvent} event */
async function copyLink({ target }) {
  if (!(target instanceof HTMLElement) || !target.dataset.copy) return;
  const box = target.previousElementSibling;
  if (box instanceof HTMLInputElement) box.select();
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(target.dataset.copy);
  } catch {
    isCopied = document.execCommand("copy"); // a class's plain http address has no clipboard API
  }
  target.textContent = isCopied ? "Copied ✓" : "Press Ctrl+C";
}
