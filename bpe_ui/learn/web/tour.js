// Gives each chapter its own entry in the browser's history, and starts it at its top.

import { turnSlide } from "./slides.js";

/** @typedef {{chapter: string, turns: number}} TourData */

/**
 * What lasts from one run of the page to the next.
 * @typedef {object} Reading
 * @property {TourData} data
 * @property {string} address The latest that the chapter on show had.
 * @property {(address: Record<string, string>) => void} report
 * @property {AbortController} closing
 */

/** @type {WeakMap<HTMLElement, Reading>} */
const readingIn = new WeakMap();

/** @param {LabComponent<TourData>} component */
export default function renderTour({ parentElement, data, setTriggerValue }) {
  const reading = readingIn.get(parentElement) ?? startReading(data);
  readingIn.set(parentElement, reading);
  reading.report = (address) => setTriggerValue("travel", address);

  const before = reading.data;
  reading.data = data;
  if (data.chapter !== before.chapter) {
    if (data.turns > before.turns) addEntry(reading);
    goToTop(parentElement);
  }
  return () => {
    readingIn.delete(parentElement);
    reading.closing.abort();
  };
}

/** @param {TourData} data */
function startReading(data) {
  /** @type {Reading} */
  const reading = { data, address: location.href, report() {}, closing: new AbortController() };
  const { signal } = reading.closing;
  const ownPage = location.pathname;

  document.addEventListener("click", turnSlide, { signal });
  addEventListener("lab-address", () => noteAddress(reading), { signal });
  addEventListener(
    "popstate",
    () => {
      if (location.pathname !== ownPage) return;
      reading.address = location.href;
      reading.report(Object.fromEntries(new URLSearchParams(location.search)));
    },
    { signal },
  );
  return reading;
}

/** @param {Reading} reading */
function noteAddress(reading) {
  const chapter = new URLSearchParams(location.search).get("chapter") ?? "1";
  if (chapter === reading.data.chapter) reading.address = location.href;
}

/**
 * bpe_ui/web/page.js may already have written the new chapter over the old one's address.
 * Both entries keep the state, in which the keeper has marked the visit.
 * @param {Reading} reading
 */
function addEntry(reading) {
  history.replaceState(history.state, "", reading.address);
  history.pushState(history.state, "", `?chapter=${reading.data.chapter}`);
  reading.address = location.href;
}

/**
 * The keyboard goes up too, if it was on the button at the chapter's end.
 * @param {HTMLElement} top
 */
function goToTop(top) {
  if (!document.activeElement?.closest(".st-key-tour-controls")) {
    top.tabIndex = -1;
    top.focus({ preventScroll: true });
  }
  top.closest("[data-testid=stMain]")?.scrollTo(0, 0);
}
