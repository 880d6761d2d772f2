// Gives each chapter its own entry in the browser's history, and starts it at its top.

import { lasting, STREAMLIT } from "../streamlit_compat.js";

/** @typedef {{chapter: string, turns: number}} TourData */

const SHOWN_CHARACTERS = 300; // OWN_TEXT in player/timeline.py

class Tour {
  closing = new AbortController();
  #ownPage = location.pathname;
  #address = location.href; // the current chapter's latest URL

  /** @param {LabComponent<TourData>} component */
  constructor(component) {
    this.component = component;
    const { signal } = this.closing;
    // Streamlit keeps the previous page's position.
    component.parentElement.closest(STREAMLIT.main)?.scrollTo(0, 0);
    document.addEventListener("click", turnSlide, { signal });
    for (const type of ["click", "auxclick", "contextmenu"])
      document.addEventListener(type, updatePlayerLink, { signal, capture: true });
    addEventListener("lab-address", () => this.#noteAddress(), { signal });
    addEventListener("popstate", () => this.#reportTravel(), { signal });
  }

  /** @param {LabComponent<TourData>} component */
  update(component) {
    const before = this.component.data;
    this.component = component;
    if (component.data.chapter === before.chapter) return;
    if (component.data.turns > before.turns) this.#addEntry();
    goToTop(component.parentElement);
  }

  #noteAddress() {
    const chapter = new URLSearchParams(location.search).get("chapter") ?? "1";
    if (chapter === this.component.data.chapter) this.#address = location.href;
  }

  #reportTravel() {
    if (location.pathname !== this.#ownPage) return;
    this.#address = location.href;
    const query = Object.fromEntries(new URLSearchParams(location.search));
    this.component.setTriggerValue("travel", query);
  }

  /**
   * page.js may already have put the new chapter's URL in the old chapter's entry, so restore that.
   * Both entries keep `history.state`, because it holds the session's id.
   */
  #addEntry() {
    history.replaceState(history.state, "", this.#address);
    history.pushState(history.state, "", `?chapter=${this.component.data.chapter}`);
    this.#address = location.href;
  }
}

/**
 * Scrolls to the top. The focus moves there too, unless it is on the tour's own controls.
 * @param {HTMLElement} top
 */
function goToTop(top) {
  if (!document.activeElement?.closest(".st-key-tour-controls")) {
    top.tabIndex = -1;
    top.focus({ preventScroll: true });
  }
  top.closest(STREAMLIT.main)?.scrollTo(0, 0);
}

/**
 * The page hears of the player's step and text only after a pause, so its link may be behind.
 * @param {Event} event
 */
function updatePlayerLink({ target }) {
  const link = target instanceof Element ? target.closest("a") : null;
  const player = link?.closest(".st-key-tour-playing")?.querySelector(".player");
  const box = player?.querySelector("textarea");
  if (!(link && box && player instanceof HTMLElement && player.dataset.step)) return;
  const url = new URL(link.href);
  url.searchParams.set("step", player.dataset.step);
  url.searchParams.set("text", [...box.value].slice(0, SHOWN_CHARACTERS).join(""));
  link.href = url.href;
}

/**
 * Python draws every step of a picture, and this shows one at a time.
 * @param {MouseEvent} event
 */
function turnSlide({ target }) {
  if (!(target instanceof HTMLElement)) return;
  const slides = target.closest(".slides");
  const pictures = slides?.querySelector(".stack")?.children;
  const captions = slides?.querySelector(".captions")?.children;
  if (!slides || !pictures || !captions) return;

  const count = pictures.length;
  const current = [...pictures].findIndex((picture) => picture.classList.contains("shown"));
  const wanted = target.dataset.slide
    ? Math.max(current + Number(target.dataset.slide), 0) % count
    : [...captions].findIndex((caption) => caption.contains(target));
  if (wanted < 0) return;

  for (const list of [pictures, captions]) {
    list[current].classList.remove("shown");
    list[wanted].classList.add("shown");
  }
  const onward = slides.querySelector(".onward");
  const place = slides.querySelector(".place");
  if (onward) onward.textContent = wanted === count - 1 ? "Show again" : "Next step";
  if (place) place.textContent = `${wanted + 1} of ${count}`;
}

export default lasting(Tour);
