// Where in a list someone was, so that every way back leads there. It is kept for the tab.

import { link } from "./route.js";

const LIST = /^#?\/?(episodes|shows|shows\/\w+)?(\?|$)/;
const MOST_PLACES = 20;

const read = () => JSON.parse(sessionStorage.getItem("places")) ?? [];
const pathOf = (address) => (LIST.exec(address) ?? []).map((part) => part ?? "episodes")[1];
let shown = null;

/** Notes the list that is on the page, which is about to be left. */
export function leave() {
  if (shown === null || !pathOf(shown)) return;
  const place = { address: shown, top: scrollY, row: document.activeElement?.hash };
  const others = read().filter(({ address }) => pathOf(address) !== pathOf(shown));
  sessionStorage.setItem("places", JSON.stringify([place, ...others].slice(0, MOST_PLACES)));
  shown = null;
}

/** Once a page is drawn, puts it and the keyboard where they were. */
export function arrive() {
  const place = read().find(({ address }) => address === location.hash);
  shown = location.hash;
  scrollTo(0, place?.top ?? 0);
  const rows = [...document.querySelectorAll(".row-link")];
  if (place?.row) rows.find(({ hash }) => hash === place.row)?.focus({ preventScroll: true });
}

/** The address of a list as it was last seen, with its filters and its page. */
export const lastSeen = (path) =>
  read().find(({ address }) => pathOf(address) === path)?.address || link(path);

/** To the list that an episode was opened from, or else to its show. */
export function wayBack({ show_id, show_title }) {
  const own = show_id ? `shows/${show_id}` : "episodes";
  const visited = read().map(({ address }) => pathOf(address));
  const path = visited.find((each) => each === own || each === "episodes") ?? own;
  return { href: lastSeen(path), label: path === "episodes" ? "Episodes" : show_title };
}

history.scrollRestoration = "manual"; // The browser would try before the list is there.
addEventListener("noted", () => shown !== null && (shown = location.hash));
addEventListener("pagehide", leave);
