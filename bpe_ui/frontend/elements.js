// Small pieces that several scripts use: a message, a download and a text area.

/**
 * Shows a short message over the page. It replaces the last message of the same kind.
 * @param {string} kind
 * @param {string} message
 * @param {{closable?: boolean}} [options]
 */
export function showToast(kind, message, { closable = true } = {}) {
  hideToast(kind);
  const toast = document.createElement("div");
  toast.className = `lab toast ${kind}`;
  toast.role = closable ? "alert" : "status";
  toast.textContent = message;
  if (closable) {
    const close = toast.appendChild(document.createElement("button"));
    close.textContent = "OK";
    close.onclick = () => toast.remove();
  }
  document.body.append(toast);
}

/** @param {string} kind */
export function hideToast(kind) {
  document.querySelector(`.toast.${kind}`)?.remove();
}

/**
 * Puts a file in the visitor's downloads.
 * @param {Blob} file
 * @param {string} name
 */
export function saveFile(file, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// A text area with its caption, made once and found again at each later run.

/**
 * @param {HTMLElement} parent
 * @param {string} caption
 */
export function textArea(parent, caption) {
  const found = parent.querySelector("textarea");
  if (found?.previousElementSibling) found.previousElementSibling.textContent = caption;
  if (found) return found;
  const label = parent.appendChild(document.createElement("label"));
  label.className = "lab text-box";
  label.appendChild(document.createElement("span")).textContent = caption;
  const box = label.appendChild(document.createElement("textarea"));
  box.dir = "auto";
  box.spellcheck = false;
  return box;
}
