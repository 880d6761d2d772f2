// The cookie holds no id. It only spares a returning visitor the first screen.

import { appRoot } from "../place.js";

const YEAR_SECONDS = 365 * 24 * 60 * 60;

/** @param {boolean} isSeen */
export function markSeen(isSeen) {
  const age = isSeen ? YEAR_SECONDS : 0;
  try {
    // biome-ignore lint/suspicious/noDocumentCookie: a class's plain http address has no cookieStore
    document.cookie = `bpe_lab_seen=1; path=${appRoot().pathname}; max-age=${age}; samesite=lax`;
  } catch {
    // Where cookies are denied, the first screen comes again.
  }
}
