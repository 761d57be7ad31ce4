// What surrounds every page: the navigation, the theme and who is signed in.

import { fill, h } from "../lib/dom.js";
import { arrive, lastSeen, leave } from "../lib/places.js";
import { link } from "../lib/route.js";
import { mayWrite, session, signOut } from "../lib/session.js";
import { iconButton } from "./controls.js";
import { icon } from "./icons.js";
import { uploadTray } from "./uploads.js";

const SECTIONS = { episodes: "Episodes", shows: "Shows", operations: "Operations" };

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
root.style.colorScheme = localStorage.theme ?? "";

/** Switching back to the system's theme follows the system again. */
function switchTheme() {
  if (localStorage.theme) delete localStorage.theme;
  else localStorage.theme = systemIsDark.matches ? "light" : "dark";
  root.style.colorScheme = localStorage.theme ?? "";
}

const trouble = h(".trouble", { role: "alert" });
addEventListener("trouble", ({ detail }) => {
  const text = detail ? `${detail} Trying again…` : "";
  if (trouble.textContent !== text) trouble.textContent = text;
});

// A file that misses the drop zone would otherwise replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(
    name,
    (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
  );
}

addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key !== "/" || !search || event.target.matches("input:not([type=checkbox]), textarea"))
    return;
  event.preventDefault();
  search.focus();
});

export const brand = () => [
  h("img", { src: "static/logo.svg", alt: "", width: 26, height: 26 }),
  h("span", "Coldopen"),
];

export function shell() {
  const { name, client, scope } = session.key;
  const main = h("main", { tabindex: -1 });
  const links = Object.entries(SECTIONS).map(([path, label]) =>
    h("a", { href: link(path) }, icon(path), label),
  );
  const bar = h(
    ".bar-content",
    h("button.skip.button", { onclick: () => main.focus() }, "Skip to the page"),
    h("a.brand", { href: link("episodes") }, brand()),
    h("nav", { "aria-label": "Sections" }, links),
    mayWrite() && h("a.button.primary", { href: link("add") }, icon("plus"), "Add"),
    h("span.who.muted", { title: `A key of the client ${client}, with the ${scope} scope` }, name),
    iconButton("theme", "Switch between light and dark", switchTheme),
    iconButton("exit", "Sign out", signOut),
  );
  return {
    element: h(".shell", h("header.bar", bar), trouble, h(".tray", uploadTray), main),
    leave(path) {
      leave();
      Object.keys(SECTIONS).forEach((section, index) => {
        links[index].ariaCurrent = section === (path.split("/")[0] || "episodes") ? "page" : null;
        // From the list itself, its link is the way to all of it.
        links[index].href = section === path ? link(section) : lastSeen(section);
      });
      trouble.textContent = "";
      main.ariaBusy = "true";
    },
    enter(page) {
      main.focus({ preventScroll: true });
      fill(main, page).ariaBusy = null;
      arrive();
    },
  };
}
