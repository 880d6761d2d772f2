// A text area with its caption, made once and found again at each later run.

/**
 * @param {HTMLElement} parent
 * @param {string} caption
 */
export function textArea(parent, caption) {
  const found = parent.querySelector("textarea");
  if (found) return found;
  const label = parent.appendChild(document.createElement("label"));
  label.className = "lab text-box";
  label.appendChild(document.createElement("span")).textContent = caption;
  const box = label.appendChild(document.createElement("textarea"));
  box.dir = "auto";
  box.spellcheck = false;
  return box;
}
