// What every page needs from the browser: its address, and listeners for the whole document.

import { markSeen } from "./keeping/cookie.js";
import { linkChips, walkChips } from "./linked_chips.js";
import { isEmbedded, makeLinkPublic, publicRoot, showQuery } from "./place.js";
import { keepOnEscape, refuseTooMuch } from "./typing.js";

/** @param {LabComponent<{root: string, query: string, limit: number, isWelcome: boolean, hasCorpus: boolean}>} component */
export default function renderPage({ data, setStateValue }) {
  if (!data.isWelcome && !isEmbedded()) markSeen(true);
  if (data.root !== publicRoot())
    setStateValue("root", { address: publicRoot(), sent: Date.now() });
  document.body.classList.toggle("lab-has-corpus", data.hasCorpus);
  document.onclick = ({ target }) => {
    if (!(target instanceof Element && target.matches(".remedy"))) return;
    const box = document.querySelector(".text-box textarea, .own textarea");
    const text = box instanceof HTMLTextAreaElement ? box.value.toWellFormed() : "";
    setStateValue("remedy", { text, sent: Date.now() });
  };
  showQuery(data.query);
  dispatchEvent(new Event("lab-address")); // a player knows its step better than Python does
  if (window.labIsListening) return;
  window.labIsListening = true;
  document.addEventListener("pointerover", linkChips);
  document.addEventListener("focusin", linkChips);
  document.addEventListener("keydown", walkChips);
  document.addEventListener("click", copyLink);
  for (const approach of ["pointerover", "focusin"])
    document.addEventListener(approach, makeLinkPublic);
  const first = { capture: true };
  addEventListener("keydown", keepOnEscape, first);
  addEventListener("paste", (event) => refuseTooMuch(event, data.limit), first);
  addEventListener("beforeinput", (event) => refuseTooMuch(event, data.limit), first);
}

/**
 * The text comes from the box, since Streamlit drops an attribute whose value holds markup.
 * @param {MouseEvent} event
 */
async function copyLink({ target }) {
  if (!(target instanceof HTMLElement && target.matches("[data-copy]"))) return;
  const box = target.previousElementSibling;
  if (!(box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement)) return;
  box.select();
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(box.value);
  } catch {
    isCopied = document.execCommand("copy"); // a class's plain http address has no clipboard API
  }
  target.textContent = isCopied ? "Copied ✓" : "Press Ctrl+C";
}
