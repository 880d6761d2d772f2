// Where the app is: under which path, and in whose page.

// Streamlit Community Cloud shows the app at this path, in a frame of the address that people see.
const CLOUD_FRAME = /~\/\+\/$/;

/** The app's own address, with its last slash. A proxy may hide it from the server. */
export function appRoot() {
  // Streamlit's scripts load from beside the page, so the page was loaded from the root's folder.
  const [arrival] = performance.getEntriesByType("navigation");
  return new URL(".", arrival?.name ?? location.href);
}

/** The root to give to other people. */
export function publicRoot() {
  return appRoot().href.replace(CLOUD_FRAME, "");
}

/** Is the player shown alone, for someone else's page? */
export function isEmbedded() {
  return new URLSearchParams(location.search).getAll("embed").some((it) => /^true$/i.test(it));
}

/**
 * The window whose address the visitor sees and reloads.
 * @returns {Window}
 */
export function outerWindow() {
  // frameElement is null in a page of another origin.
  return CLOUD_FRAME.test(appRoot().href) && frameElement ? parent : window;
}

/**
 * Changes the address, with no new entry in the history.
 * @param {string} query
 */
export function showQuery(query) {
  const own = new URLSearchParams(query);
  const ofStreamlit = [...new URLSearchParams(location.search)].filter(
    ([name]) => /^embed(_options)?$/.test(name) && !own.has(name),
  );
  const parts = [query.replace(/^\?/, ""), String(new URLSearchParams(ofStreamlit))];
  const search = parts.filter(Boolean).join("&");
  history.replaceState(history.state, "", location.pathname + (search && `?${search}`));
  if (outerWindow() === window) return;
  // This is how Streamlit asks its host to do the same.
  const message = { stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: location.search };
  outerWindow().postMessage(message, location.origin);
}

/**
 * A link that opens a new tab should open the address that people know.
 * @param {Event} event
 */
export function makeLinkPublic({ target }) {
  const link = target instanceof Element && target.closest("a[target=_blank]");
  if (link instanceof HTMLAnchorElement && link.href.startsWith(appRoot().href))
    link.href = publicRoot() + link.href.slice(appRoot().href.length);
}
