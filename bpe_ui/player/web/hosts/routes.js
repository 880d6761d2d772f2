// Everything that the player asks of the server; bpe_ui/player/routes.py is the other side.

import { askServer, labUrl } from "../../../web/server.js";

/** @import { Plotly } from "../panels/plotly.js" */
/** @import { Source } from "../reel.js" */

/**
 * @param {string} ticket The server's name for one visitor's reel.
 * @returns {Source}
 */
export function serverSource(ticket) {
  const reel = `reel/${ticket}`;
  return {
    outline: () => fetchJson(reel),
    frames: (number) => fetchJson(`${reel}/${number}`),
    texts: (number, text) => fetchJson(`${reel}/${number}`, { method: "POST", body: text }),
  };
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function fetchJson(path, options) {
  return (await askServer(path, options)).json();
}

/** All the players of a page share one download. */
export function fetchPlotly() {
  // Streamlit's own bundle sets window.Plotly too, so keep this copy under another name.
  window.labPlotly ??= downloadPlotly();
  return window.labPlotly;
}

/** @returns {Promise<Plotly>} */
function downloadPlotly() {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = labUrl("plotly.js");
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => reject(new Error("The charts could not be loaded. Reload the page."));
    document.head.append(script);
  });
}
