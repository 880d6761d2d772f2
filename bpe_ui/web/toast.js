// A short message at the foot of the window, for what only the browser knows.

/**
 * A message replaces the last one of its kind.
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
