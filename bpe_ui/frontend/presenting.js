// Present, for a main picture that is not the player. bpe_ui/widgets/presenting.py is the other side.

import { STREAMLIT } from "./streamlit_compat.js";

const LEAVE = ".st-key-leave-present button";
const ZOOMS = [2.4, 2.2, 2, 1.85, 1.7, 1.55, 1.4, 1.3, 1.2, 1.1, 1];
const ZOOM_THAT_SCROLLS = 1.3; // for a picture that is too tall at any size
const PAGE_WIDTH = 1280; // the zooms are for a screen this wide
const NARROWEST = 640; // the picture keeps this width, or it would take its layout for phones

export function listenForPresenting() {
  document.addEventListener("keydown", switchByKey);
  let request = 0;
  function fitSoon() {
    cancelAnimationFrame(request);
    request = requestAnimationFrame(fitStage);
  }
  addEventListener("resize", fitSoon);
  new MutationObserver(fitSoon).observe(document.body, { childList: true, subtree: true });
}

/** @param {KeyboardEvent} event */
function switchByKey({ key, target, ctrlKey, metaKey, altKey }) {
  const isTyped = target instanceof Element && target.closest("input, textarea, select");
  const isInMenu = document.querySelector(`${STREAMLIT.popover}, [role=listbox], [role=menu]`);
  const isP = key.toLowerCase() === "p" && !(isTyped || ctrlKey || metaKey || altKey);
  if (isInMenu || !(isP || key === "Escape")) return;
  const button = document.querySelector(isP ? `${LEAVE}, .st-key-present button` : LEAVE);
  if (button instanceof HTMLElement) button.click();
}

/** Takes the largest type at which the whole picture is in view. */
function fitStage() {
  const stage = document.querySelector(`.st-key-stage:has(${LEAVE})`);
  if (!(stage instanceof HTMLElement)) return;
  const [scale, most] = [PAGE_WIDTH, NARROWEST].map((width) => Math.max(innerWidth / width, 1));
  for (const zoom of [...ZOOMS, ZOOM_THAT_SCROLLS]) {
    stage.style.setProperty("--zoom", String(Math.min(zoom * scale, most)));
    if (stage.scrollHeight <= stage.clientHeight) return;
  }
}
