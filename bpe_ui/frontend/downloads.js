// Saves each file that bpe_ui/widgets/downloads.py has prepared, once.

import { saveFile, showToast } from "./elements.js";
import { askServer, ServerError } from "./server.js";

const TRIES = 3;

/** @param {LabComponent<Record<string, string>>} component Its data has each file's name, by path. */
export default function renderDownloads({ data }) {
  window.labSaved ??= new Set();
  for (const [path, name] of Object.entries(data)) {
    if (!window.labSaved.has(path)) void save(path, name, TRIES);
    window.labSaved.add(path);
  }
}

/**
 * @param {string} path
 * @param {string} name
 * @param {number} tries
 */
async function save(path, name, tries) {
  try {
    const response = await askServer(`download/${path}`);
    saveFile(await response.blob(), name);
  } catch (error) {
    if (tries > 1 && !(error instanceof ServerError)) setTimeout(save, 1000, path, name, tries - 1);
    else showToast("download", `${name} did not arrive. Check your connection, and click again.`);
  }
}
