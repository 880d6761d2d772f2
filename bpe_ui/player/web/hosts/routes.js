// Everything that the player asks of the server; bpe_ui/player/routes.py is the other side.

import { askServer, labUrl } from "../../../web/server.js";

/** @import { Plotly } from "../panels/plotly.js" */
/** @import { Opening, Outline, Source } from "../reel.js" */

/** @typedef {Opening & {outline?: Outline}} Ready What came with the page, and need not be fetched. */

/**
 * @param {string} ticket The server's name for one visitor's reel.
 * @param {Ready | null} ready
 * @param {(notice: string) => void} onQueue
 * @returns {Source}
 */
export function serverSource(ticket, ready, onQueue) {
  const reel = `reel/${ticket}`;
  return {
    opening: ready ?? undefined,
    outline: async () => ready?.outline ?? fetchJson(reel),
    frames: (number) => fetchFrames(`${reel}/${number}`, onQueue),
    texts: (number, text) => fetchJson(`${reel}/${number}`, { method: "POST", body: text }),
  };
}

/**
 * A large run's frames may wait for a worker. The server answers 202 whenever the queue moves.
 * @param {string} path
 * @param {(notice: string) => void} onQueue
 */
async function fetchFrames(path, onQueue) {
  let place = 0;
  try {
    while (true) {
      const response = await askServer(`${path}?place=${place}`);
      const answer = await response.json();
      if (response.status !== 202) return answer;
      place = answer.place;
      onQueue(answer.notice);
    }
  } finally {
    if (place) onQueue("");
  }
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function fetchJson(path, options) {
  return (await askServer(path, options)).json();
}

/**
 * All the players of a page share one download.
 * @param {string} file Its name holds its version.
 */
export function fetchPlotly(file) {
  // Streamlit's own bundle sets window.Plotly too, so keep this copy under another name.
  window.labPlotly ??= downloadPlotly(file);
  return window.labPlotly;
}

/**
 * @param {string} file
 * @returns {Promise<Plotly>}
 */
function downloadPlotly(file) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = labUrl(file);
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      window.labPlotly = undefined; // so that the next to ask tries again
      reject(new Error(`${file} did not load.`));
    };
    document.head.append(script);
  });
}
