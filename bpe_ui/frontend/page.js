// What every page needs from the browser: its address, and listeners for the whole document.

import { hideToast, showToast } from "./elements.js";
import { guideFocus, showTabs } from "./keyboard.js";
import { listenForPresenting } from "./presenting.js";
import { isEmbedded, makeLinkPublic, markSeen, publicRoot, showQuery } from "./server.js";
import { keepFocusOnTab, STREAMLIT } from "./streamlit_compat.js";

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

// A chip and its id light up together, and the line below describes them.

/** @param {Event} event */
function linkChips({ target }) {
  const chip = target instanceof Element ? target.closest("[data-link]") : null;
  const scope = chip?.closest(".lab");
  if (!chip || !scope) return;
  for (const each of scope.querySelectorAll(".linked")) each.classList.remove("linked");
  const twins = scope.querySelectorAll(`[data-link="${chip.getAttribute("data-link")}"]`);
  for (const each of twins) each.classList.add("linked");
  const info = scope.querySelector(".info");
  if (info) info.textContent = twins[0].getAttribute("aria-label");
}

/**
 * All the chips are one stop in the tab order, and the arrow keys move among them.
 * @param {KeyboardEvent} event
 */
function walkChips(event) {
  const { target, key } = event;
  const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!move || !(target instanceof HTMLElement) || target.dataset.link === undefined) return;
  event.preventDefault();
  const place = Number(target.dataset.link) + move;
  const next = target.closest(".lab")?.querySelector(`.chip[data-link="${place}"]`);
  if (next instanceof HTMLElement) next.focus();
}

// Guards for every box on the page, Streamlit's own included.

/**
 * The next message's Remove takes the place of this one's, and would get a double click's second half.
 * @param {MouseEvent} event
 */
function removeOnlyOnce(event) {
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
function refuseOverLimit(event, usualLimit) {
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
function keepOnEscape({ key, target }) {
  const isInPanel = target instanceof HTMLInputElement && target.closest(STREAMLIT.popover);
  if (key !== "Escape" || !isInPanel || target.role === "combobox") return;
  target.blur();
  target.focus();
}
