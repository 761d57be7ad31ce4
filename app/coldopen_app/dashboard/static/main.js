// Starts the dashboard, and shows the page that the address names.

import { fill, h, setTitle } from "./lib/dom.js";
import { stop } from "./lib/player.js";
import { here, link, note } from "./lib/route.js";
import { become, resume, session, signIn } from "./lib/session.js";
import { addPage } from "./pages/add.js";
import { episodePage } from "./pages/episode.js";
import { episodesPage } from "./pages/episodes.js";
import { operationsPage } from "./pages/operations.js";
import { showPage } from "./pages/show.js";
import { showsPage } from "./pages/shows.js";
import { signInPage } from "./pages/sign-in.js";
import { button } from "./parts/controls.js";
import { empty } from "./parts/panels.js";
import { shell } from "./parts/shell.js";

const PAGES = [
  [/^(?:episodes)?$/, episodesPage],
  [/^episodes\/(\w+)$/, episodePage],
  [/^shows$/, showsPage],
  [/^shows\/(\w+)$/, showPage],
  [/^operations$/, operationsPage],
  [/^add$/, addPage],
];

const app = document.getElementById("app");
let frame = null;
let visit = new AbortController();

function problemPage(message) {
  setTitle("Problem");
  const actions = [
    button("Try again", () => location.reload()),
    h("a.button", { href: link("episodes") }, "All episodes"),
  ];
  return empty("alert", "This page cannot be shown", message, actions);
}

function pageFor({ path, query }, signal) {
  for (const [pattern, page] of PAGES) {
    const match = path.match(pattern);
    if (match) return page({ id: match[1], query, signal });
  }
  throw new Error("There is no page at this address.");
}

async function show(signInProblem) {
  visit.abort();
  stop();
  document.querySelector("dialog")?.close();
  const { signal } = (visit = new AbortController());
  if (!session.key) {
    frame = null;
    fill(app, signInPage(signInProblem, show)).querySelector("input").focus();
    return;
  }
  if (!frame) fill(app, (frame = shell()).element);
  frame.leave(here().path);
  try {
    const page = await pageFor(here(), signal);
    if (!signal.aborted) frame.enter(page);
  } catch (error) {
    if (!signal.aborted) frame.enter(problemPage(error.message));
  }
}

async function navigate() {
  const { path, query } = here();
  if (path !== "sign-in") return show();
  note("episodes");
  try {
    await signIn(query.ticket);
    frame = null;
    show();
  } catch (error) {
    show(
      error.status === 401
        ? "That link was used or has lapsed. Sign in with a key."
        : error.message,
    );
  }
}

for (const name of ["hashchange", "gone"]) addEventListener(name, navigate);
addEventListener("signedout", ({ detail }) => {
  if (!session.key) return;
  become(null);
  show(detail);
});
resume().then(navigate, (error) => fill(app, h("main", problemPage(error.message))));
