// Adding, finding and filling elements.

/**
 * The HTML that each element was last given.
 * @type {WeakMap<Element, string>}
 */
const filledWith = new WeakMap();

/**
 * @param {Element} parent
 * @param {string} html One element. Never the visitor's text: nothing here escapes it.
 */
export function addElement(parent, html) {
  parent.insertAdjacentHTML("beforeend", html.trim());
  return findIn(parent, ":scope > :last-child");
}

/**
 * @template {Element} Kind
 * @param {new () => Kind} kind
 * @param {Element} parent
 * @param {string} selector
 */
export function findAs(kind, parent, selector) {
  const element = parent.querySelector(selector);
  if (element instanceof kind) return element;
  throw new Error(`There is no ${kind.name} at "${selector}".`);
}

/**
 * @param {Element} parent
 * @param {string} selector
 */
export function findIn(parent, selector) {
  return findAs(HTMLElement, parent, selector);
}

/**
 * Leaves equal HTML alone, which saves a layout and does not restart its animations.
 * @param {Element} element
 * @param {string} html From Python, where all text is escaped.
 */
export function fillHtml(element, html) {
  if (filledWith.get(element) === html) return;
  filledWith.set(element, html);
  element.innerHTML = html;
}

/**
 * @param {Element} element
 * @param {string} text
 */
export function fillText(element, text) {
  fillHtml(element, escapeText(text));
}

/** @param {string} text */
export function escapeText(text) {
  return text.replace(/[&<>'"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * A panel with no title is left out.
 * @param {HTMLElement} section
 * @param {string} title
 */
export function setTitle(section, title) {
  section.hidden = !title;
  findIn(section, "h2").textContent = title;
}
