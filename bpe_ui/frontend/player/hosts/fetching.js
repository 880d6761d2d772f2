// Everything that the player asks of the server; bpe_ui/player/routes.py is the other side.

import { askServer, labUrl } from "../../server.js";

/** @import { Opening, Outline, Source } from "../outline.js" */
/** @import { Player } from "../playback.js" */

/** @typedef {Opening & {outline?: Outline}} Ready What came with the page, and need not be fetched. */

/**
 * @param {Player} player
 * @param {{ticket: string, ready: Ready | null}} timeline
 */
export function sourceFor(player, { ticket, ready }) {
  /** @type {Source} */
  const source = {
    opening: ready ?? undefined,
    outline: async () => ready?.outline ?? (await askServer(`reel/${ticket}`)).json(),
    texts: async (number, body) =>
      (await askServer(`reel/${ticket}/${number}`, { method: "POST", body })).json(),
    // A large run's frames may wait for a worker. The server answers 202 whenever the queue moves.
    async frames(number) {
      for (let place = 0; ; ) {
        const response = await askServer(`reel/${ticket}/${number}?place=${place}`);
        const answer = await response.json();
        if (source === player.state.source) player.change({ queueNotice: answer.notice ?? "" });
        if (response.status !== 202) return answer;
        place = answer.place;
      }
    },
  };
  return source;
}

/**
 * All the players of a page share one download.
 * @param {string} file Its name holds its version.
 */
export function fetchPlotly(file) {
  // Streamlit's own bundle sets window.Plotly too, so keep this copy under another name.
  window.labPlotly ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = labUrl(file);
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      window.labPlotly = undefined; // so that the next to ask tries again
      reject(new Error(`${file} did not load.`));
    };
    document.head.append(script);
  });
  return window.labPlotly;
}
