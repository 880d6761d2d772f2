// A picture's elements are replaced under the visitor. Their scrolling, focus and click carry over.

/**
 * A selector that finds an element's successor, if the element is in a live picture.
 * @param {EventTarget | null} target
 */
function successorOf(target) {
  if (!(target instanceof HTMLElement)) return undefined;
  const place = target.closest("[data-live]")?.getAttribute("data-live");
  if (!place || !target.classList[0]) return undefined;
  const link = target.dataset.link ? `[data-link="${target.dataset.link}"]` : "";
  return `[data-live="${place}"] .${target.classList[0]}${link}`;
}

export class Bearings {
  /** @type {Map<string, {element: Element, top: number, left: number}>} */
  #scrolled = new Map();
  /** @type {EventTarget | null} */
  #focused = null;
  /** @type {string | undefined} */
  #toFocus;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const options = { capture: true, signal };
    addEventListener("scroll", ({ target }) => this.#noteScroll(target), options);
    for (const type of ["focusin", "pointerdown"])
      addEventListener(type, ({ target }) => this.#noteFocus(target), options);
    addEventListener("pointerdown", ({ target }) => carryClick(target), options);
  }

  restore() {
    for (const [selector, was] of this.#scrolled) {
      const element = document.querySelector(selector);
      if (!element || element === was.element) continue;
      element.scrollTo(was.left, was.top);
      was.element = element;
    }
    const isLost = this.#focused instanceof Node && !this.#focused.isConnected;
    const next = isLost && this.#toFocus && document.querySelector(this.#toFocus);
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }

  /** @param {EventTarget | null} element */
  #noteScroll(element) {
    const selector = successorOf(element);
    if (selector && element instanceof Element)
      this.#scrolled.set(selector, { element, top: element.scrollTop, left: element.scrollLeft });
  }

  /** @param {EventTarget | null} element */
  #noteFocus(element) {
    this.#focused = element;
    this.#toFocus = successorOf(element);
  }
}

/**
 * A browser drops a click whose button is replaced while it is held down.
 * @param {EventTarget | null} pressed
 */
function carryClick(pressed) {
  const selector = successorOf(pressed);
  if (!selector || !(pressed instanceof HTMLButtonElement)) return;
  /** @param {Event} event */
  const release = ({ target }) => {
    if (!pressed.isConnected && target instanceof HTMLElement && target.matches(selector))
      target.click();
  };
  addEventListener("pointerup", release, { once: true });
}
