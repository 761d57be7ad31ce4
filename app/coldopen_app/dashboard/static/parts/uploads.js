// Uploads, one after the other. They go on, and stay in sight, whichever page is open.

import { upload, whileSignedIn } from "../lib/api.js";
import { h, rows } from "../lib/dom.js";
import { link } from "../lib/route.js";
import { button, iconButton } from "./controls.js";
import { toast } from "./messages.js";
import { meter } from "./panels.js";

const uploads = new Map();
let [queue, count] = [Promise.resolve(), 0];

const isUnderWay = ({ state }) => state === "waiting" || state === "sending";
export const uploading = () => [...uploads.values()].some(isUnderWay);
addEventListener("beforeunload", (event) => uploading() && event.preventDefault());

function row({ id, name, state, problem, episode, transcript }) {
  const own = uploads.get(id);
  const retry = (label, changes) =>
    button(label, () => void start({ ...own, ...changes }), { kind: "small" });
  return [
    h(
      ".row-text",
      episode ? h("a", { href: link(`episodes/${episode}`) }, name) : h("span", name),
      transcript && h("small.muted", `With ${transcript}`),
      problem && h("small.problem", { role: "alert" }, problem),
    ),
    { waiting: h("span.muted", "Waiting"), sending: own.bar, added: h("span.muted", "Added") }[
      state
    ],
    state === "failed" && [
      retry("Retry"),
      transcript && retry("Without the transcript", { transcript: null }),
    ],
    isUnderWay(own)
      ? iconButton("close", `Cancel ${name}`, () => own.stopping.abort())
      : iconButton("close", `Dismiss ${name}`, () => forget([id])),
  ];
}

const list = rows(row);
const clearing = button(
  "Clear what is added",
  () => forget([...uploads.values()].flatMap(({ id, state }) => (state === "added" ? id : []))),
  { kind: "quiet" },
);
export const uploadTray = h(
  "section.card.uploads",
  { "aria-label": "Uploads", hidden: true },
  h("header", h("h2", "Uploads"), clearing),
  list,
);

function draw() {
  const all = [...uploads.values()];
  uploadTray.hidden = !all.length;
  clearing.hidden = !all.some(({ state }) => state === "added");
  list.show(
    all.map(({ id, file, transcript, state, problem, episode }) => ({
      ...{ id, state, problem, episode },
      ...{ name: file.name, transcript: transcript?.name },
    })),
  );
}

export function forget(ids) {
  for (const id of ids) uploads.delete(id);
  draw();
}

async function send(own, signal) {
  const { file, transcript, options, bar } = own;
  if (signal.aborted) return;
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...options, transcript, file }))
    if (value) body.append(name, value);
  own.state = "sending";
  draw();
  try {
    const { id } = await upload("v1/episodes", body, (share) => (bar.value = share), signal);
    Object.assign(own, { state: "added", episode: id });
  } catch (error) {
    if (!signal.aborted) Object.assign(own, { state: "failed", problem: error.message });
  }
  draw();
}

/** Resolves, when it has ended, to the upload, which has an `episode` if it was added. */
export function start({ file, transcript, options, id = (count += 1) }) {
  const [stopping, account] = [new AbortController(), whileSignedIn()];
  const bar = meter(0, `Uploading ${file.name}`);
  const own = { id, file, transcript, options, stopping, bar, state: "waiting" };
  stopping.signal.onabort = () => {
    Object.assign(own, { state: "failed", problem: "Cancelled." });
    draw();
  };
  // The next client's pages must not show this one's files.
  account.addEventListener("abort", () => {
    if (isUnderWay(own)) toast(`${file.name}: Not added, because you were signed out.`, "bad");
    forget([id]);
  });
  uploads.set(id, own);
  draw();
  queue = queue.then(() => send(own, AbortSignal.any([stopping.signal, account])));
  return queue.then(() => own);
}
