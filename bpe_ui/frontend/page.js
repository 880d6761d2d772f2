// What every page needs from the browser: its address, and listeners for the whole document.

import { keepOnEscape, refuseOverLimit, removeOnlyOnce } from "./box_guards.js";
import { linkChips, walkChips } from "./chip_pointing.js";
import { guideFocus, showTabs } from "./keyboard.js";
import { listenForPresenting } from "./presenting.js";
import { isEmbedded, makeLinkPublic, markSeen, publicRoot, showQuery } from "./server.js";
import { keepFocusOnTab } from "./streamlit_compat.js";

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
  dispatchEvent(new Event("lab-address")); // so that a player can put its newer step in the address
  if (window.labIsListening) return;
  window.labIsListening = true;
  document.addEventListener("pointerover", linkChips);
  document.addEventListener("focusin", linkChips);
  document.addEventListener("keydown", walkChips);
  document.addEventListener("click", copyLink);
  for (const type of ["pointerover", "focusin"]) document.addEventListener(type, makeLinkPublic);
  guideFocus();
  // A link that names a tab is about that tab, which may be below the first screen.
  if (new URLSearchParams(data.query).has("tab")) requestAnimationFrame(showTabs);
  listenForPresenting();
  const first = { capture: true };
  addEventListener("click", removeOnlyOnce, first);
  addEventListener("keydown", keepOnEscape, first);
  addEventListener("focusout", keepFocusOnTab, first);
  addEventListener("paste", (event) => refuseOverLimit(event, data.limit), first);
  addEventListener("beforeinput", (event) => refuseOverLimit(event, data.limit), first);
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
    isCopied = document.execCommand("copy"); // navigator.clipboard exists only on https and localhost
  }
  target.textContent = isCopied ? "Copied ✓" : "Press Ctrl+C";
}
