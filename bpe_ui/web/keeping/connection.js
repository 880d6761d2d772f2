// Whether the page can reach its server, and saying so when it cannot.

import { hideToast, showToast } from "../toast.js";

const CONNECTION = "data-test-connection-state";

export function isConnected() {
  return document.querySelector(`[${CONNECTION}=CONNECTED]`) !== null;
}

/**
 * Streamlit reconnects by itself, but does not then ask whether its session is still there.
 * @param {() => void} changed
 */
export function watchConnection(changed) {
  let was = isConnected();
  const observer = new MutationObserver(() => {
    if (was === isConnected()) return;
    was = !was;
    changed();
  });
  observer.observe(document.body, { subtree: true, attributeFilter: [CONNECTION] });
}

/**
 * @param {boolean} isShown
 * @param {{hidesPage?: boolean}} [options]
 */
export function showReconnecting(isShown, { hidesPage = false } = {}) {
  if (isShown) showToast("reconnecting", "Reconnecting…", { closable: false });
  else hideToast("reconnecting");
  if (hidesPage || !isShown) document.body.classList.toggle("lab-restoring", hidesPage);
}
