// The address after the "#": a path and a query.

import { withQuery } from "./api.js";

export function here() {
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { path, query: Object.fromEntries(new URLSearchParams(query)) };
}

export const link = (path, query) => `#/${withQuery(path, query)}`;

export function go(path) {
  location.hash = link(path);
}

/** Changes the address without drawing the page again. */
export function note(path, query) {
  history.replaceState(null, "", link(path, query));
  dispatchEvent(new Event("noted"));
}
