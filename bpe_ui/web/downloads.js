// Saves each file that bpe_ui/elements/downloads.py has made ready, once.

import { askServer, Refusal } from "./server.js";
import { showToast } from "./toast.js";

const TRIES = 3;

/** @param {LabComponent<Record<string, string>>} component Its data has each file's name, by ticket. */
export default function renderDownloads({ data }) {
  window.labSaved ??= new Set();
  for (const [ticket, name] of Object.entries(data)) {
    if (!window.labSaved.has(ticket)) void save(ticket, name, TRIES);
    window.labSaved.add(ticket);
  }
}

/**
 * @param {string} ticket
 * @param {string} name
 * @param {number} tries
 */
async function save(ticket, name, tries) {
  try {
    const file = await (await askServer(`download/${ticket}`)).blob();
    const link = document.createElement("a");
    link.href = URL.createObjectURL(file);
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } catch (error) {
    if (tries > 1 && !(error instanceof Refusal)) setTimeout(save, 1000, ticket, name, tries - 1);
    else showToast("download", `${name} did not arrive. Check your connection, and click again.`);
  }
}
