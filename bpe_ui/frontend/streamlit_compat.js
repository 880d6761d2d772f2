// All that our scripts know about Streamlit's own HTML. Streamlit may change it in any version.
// tests/browser/test_streamlit_hooks.py names each hook that a new version has lost.

export const STREAMLIT = {
  main: "[data-testid=stMain]", // the part of the page that scrolls
  selectedTab: "[aria-selected=true]",
  tabs: "[data-testid=stTabs]",
  popover: "[role=dialog]",
  popoverBody: "[data-testid=stPopoverBody]",
  openPopoverButton: "[data-testid=stPopoverButton][aria-expanded=true]",
  connected: "[data-test-connection-state=CONNECTED]",
};

export function isConnected() {
  return document.querySelector(STREAMLIT.connected) !== null;
}

/** @param {() => void} onChange Called when the connection is lost, and when it is back. */
export function watchConnection(onChange) {
  let wasConnected = isConnected();
  const observer = new MutationObserver(() => {
    if (wasConnected === isConnected()) return;
    wasConnected = !wasConnected;
    onChange();
  });
  const attributeFilter = ["data-test-connection-state"];
  observer.observe(document.body, { subtree: true, attributeFilter });
}

/**
 * Streamlit disables a tab until its part of a new run has arrived, and so it loses the focus.
 * @param {FocusEvent} event
 */
export function keepFocusOnTab({ target }) {
  if (!(target instanceof HTMLElement && target.matches("[role=tab]:not([tabindex])"))) return;
  const observer = new MutationObserver(() => {
    if (!target.hasAttribute("tabindex")) return;
    observer.disconnect();
    if (document.activeElement === document.body) target.focus({ preventScroll: true });
  });
  observer.observe(target, { attributeFilter: ["tabindex"] });
}

/**
 * Streamlit Community Cloud shows the app in a frame. This message changes the outer address.
 * @param {Window} host
 */
export function sendQueryToHost(host) {
  const message = { stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: location.search };
  host.postMessage(message, location.origin);
}

/**
 * Streamlit calls a component at each run of the page, and calls the result to remove it. This
 * makes one whose object lasts from run to run.
 * @template Data
 * @param {new (first: Data) => {update(each: Data): void, closing: AbortController}} Kind
 */
export function lasting(Kind) {
  const mounted = new WeakMap();
  return (/** @type {Data & {parentElement: HTMLElement}} */ component) => {
    const own = mounted.get(component.parentElement) ?? new Kind(component);
    mounted.set(component.parentElement, own);
    own.update(component);
    return () => {
      // Streamlit also calls this for a run that a newer one overtook while the script was loading.
      if (component.parentElement.isConnected) return;
      mounted.delete(component.parentElement);
      own.closing.abort();
    };
  };
}
