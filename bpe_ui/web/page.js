// What every page needs from the browser: its address, and listeners for the whole document.

import { linkChips, walkChips } from "./linked_chips.js";
import { keepOnEscape, refuseTooMuch } from "./typing.js";

/** @param {LabComponent<{query: string, limit: number, isWelcome: boolean, hasCorpus: boolean}>} component */
export default function renderPage({ data, setStateValue }) {
  // The cookie holds no id. It only spares a returning visitor the first screen.
  // biome-ignore lint/suspicious/noDocumentCookie: a class's plain http address has no cookieStore
  if (!data.isWelcome) document.cookie = "bpe_lab_seen=1; path=/; max-age=31536000; samesite=lax";
  document.body.classList.toggle("lab-has-corpus", data.hasCorpus);
  document.onclick = ({ target }) => {
    if (!(target instanceof Element && target.matches(".remedy"))) return;
    const box = document.querySelector(".text-box textarea, .own textarea");
    const text = box instanceof HTMLTextAreaElement ? box.value.toWellFormed() : "";
    setStateValue("remedy", { text, sent: Date.now() });
  };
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
