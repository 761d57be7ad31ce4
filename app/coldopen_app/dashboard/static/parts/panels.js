// The pieces that pages are laid out with.

import { h, setTitle } from "../lib/dom.js";
import { icon } from "./icons.js";

export function pageHead(title, { back, beside, about, actions } = {}) {
  setTitle(title);
  return h(
    "header.page-head",
    back && h(".crumbs", h("a.back", { href: back.href }, icon("back"), h("bdi", back.label))),
    h(
      ".page-title",
      h(".joined", h("h1", { dir: "auto" }, title), beside),
      about && h("p.facts", about),
    ),
    actions && h(".actions", actions),
  );
}

export const card = (title, aside, ...children) =>
  h("section.card", { "aria-label": title }, h("header", h("h2", title), aside), children);

/** A card that is closed at first. `draw()` gives its content when it is opened. */
export function folded(title, draw, open = false) {
  const fillOnce = () => element.children.length === 1 && element.append(h(".stack", draw()));
  const element = h(
    "details.card",
    { open, "aria-label": title, ontoggle: fillOnce },
    h("summary", h("h2", title)),
  );
  if (open) fillOnce();
  return element;
}

export const empty = (symbol, title, text, actions) =>
  h(
    ".empty",
    h(".empty-icon", icon(symbol)),
    h("h2", title),
    h("p.muted", text),
    actions && h(".actions", actions),
  );

export const notice = (tone, text, actions) =>
  h(`.notice.${tone}`, icon("alert"), h(".notice-text", text), actions && h(".actions", actions));

export const badge = (tone, text) => h(`span.badge.${tone}`, text);

export const figure = (label, value, detail) =>
  h(".figure", h("span.muted", label), h("strong", value), detail && h("small.muted", detail));

/** With nothing done yet it only shows life, as a short episode is transcribed in one step. */
export const meter = (share, label) => h("progress", { value: share || null, "aria-label": label });

/** Short facts in a line. Empty ones are left out. */
export const facts = (...items) => items.filter(Boolean).map((item) => h("span", h("bdi", item)));

/** Stands in for artwork, which would have the page call the show's own host. */
export function monogram(title) {
  const letters = [...title];
  const hue = letters.reduce((hash, letter) => (hash * 31 + letter.codePointAt(0)) % 360, 0);
  const element = h(
    ".monogram",
    { "aria-hidden": "true" },
    title.match(/[\p{L}\p{N}]/u)?.[0] ?? "·",
  );
  element.style.setProperty("--hue", hue);
  return element;
}
