// Adding episodes: files, an episode's address, or a show's feed.

import { post, upload, whileSignedIn } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, number, span } from "../lib/format.js";
import { go, link, note } from "../lib/route.js";
import { button, field, form, tabs, trailerFields, trailerOptions } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { toast } from "../parts/messages.js";
import { figure, meter, notice, pageHead } from "../parts/panels.js";
import { sampleButton } from "../parts/sample.js";

const SOURCES = { file: "Upload files", url: "Episode address", feed: "RSS feed" };
const TRANSCRIPT = /\.(json|vtt|srt)$/i;
const TASTE = 5; // Episodes enough to judge a show's trailers by.

let uploading = 0;
addEventListener("beforeunload", (event) => uploading && event.preventDefault());

const addressInput = (name, placeholder) =>
  h("input", { name, type: "url", required: true, placeholder });

async function send(file, transcript, options, line, signal) {
  const bar = meter(0, `Uploading ${file.name}`);
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...options, transcript, file }))
    if (value) body.append(name, value);
  fill(line, h("span", file.name), bar);
  uploading += 1;
  try {
    signal.throwIfAborted();
    const { id } = await upload("v1/episodes", body, (share) => (bar.value = share), signal);
    fill(line, h("a", { href: link(`episodes/${id}`) }, file.name), h("span.muted", "Added"));
    return id;
  } catch (error) {
    const why = signal.aborted ? "Not added, because you were signed out." : error.message;
    fill(line, h("span", file.name), h("span.problem", { role: "alert" }, why));
    if (!line.isConnected) toast(`${file.name}: ${why}`, "bad");
    return null;
  } finally {
    uploading -= 1;
  }
}

function fileForm() {
  const lines = h("ul.uploads");

  async function take(files) {
    if (!files.length || !element.reportValidity()) return;
    const transcripts = files.filter((file) => TRANSCRIPT.test(file.name));
    const episodes = files.filter((file) => !transcripts.includes(file));
    if (transcripts.length && (transcripts.length > 1 || episodes.length !== 1)) {
      return toast("Choose a transcript together with its one episode.", "bad");
    }
    const options = trailerOptions(Object.fromEntries(new FormData(element)));
    const waiting = episodes.map((file) => [
      file,
      lines.appendChild(h("li", h("span", file.name), h("span.muted", "Waiting"))),
    ]);
    const ids = [];
    const signal = whileSignedIn();
    for (const [file, line] of waiting)
      ids.push(await send(file, transcripts[0], options, line, signal));
    if (ids.every(Boolean) && element.isConnected && !uploading)
      go(ids.length > 1 ? "episodes" : `episodes/${ids[0]}`);
  }

  function onchange() {
    take([...input.files]);
    input.value = ""; // So that the same file can be chosen again.
  }

  const hovering = (on) => () => zone.classList.toggle("hovering", on);
  const input = h("input.unseen", { type: "file", multiple: true, onchange });
  const zone = h(
    "label.drop",
    { ondragover: hovering(true), ondragleave: hovering(false), ondrop: hovering(false) },
    input,
    h(".empty-icon", icon("upload")),
    h("strong", "Drop episodes here, or choose files"),
    h(
      "span.muted",
      "Audio or video, up to 4 GB each. Add an episode’s JSON, VTT or SRT transcript to skip transcribing.",
    ),
  );
  zone.addEventListener("drop", (event) => take([...event.dataTransfer.files]));
  const element = form(() => input.click(), trailerFields(), zone, lines);
  return element;
}

function urlForm() {
  async function submit(fields) {
    const { id } = await post("v1/episodes", { url: fields.url, ...trailerOptions(fields) });
    go(`episodes/${id}`);
  }

  return form(
    submit,
    field("The audio’s address", addressInput("url", "https://example.com/episodes/142.mp3")),
    trailerFields(),
    h(".actions", h("button.button.primary", "Make the trailer")),
  );
}

function dryRun(found, follow) {
  const estimate = found.estimated_seconds;
  return h(
    ".dry-run.stack",
    h("h2", { dir: "auto" }, found.title),
    h(
      ".figures",
      figure(
        "Episodes to add",
        number(found.new_episodes),
        `of ${number(found.episodes)} in the feed`,
      ),
      figure("Audio", `${number(found.new_hours)} h`),
      figure("Estimated time", estimate === null ? "Unknown" : span(estimate)),
    ),
    h("p.muted", found.estimate_basis),
    found.warnings.map((warning) => notice("warn", warning)),
    h(
      ".actions",
      found.id
        ? [
            h("a.button.primary", { href: link(`shows/${found.id}`) }, "Open the show"),
            h("span.muted", "You follow it already."),
          ]
        : [
            button(`Import ${count(found.new_episodes, "episode")}`, () => follow(), {
              kind: "primary",
            }),
            found.new_episodes > TASTE && button(`Only the newest ${TASTE}`, () => follow(TASTE)),
            h("span.muted", "Nothing has been queued yet."),
          ],
    ),
  );
}

function feedForm() {
  const result = h("div", { "aria-live": "polite" });

  async function check({ feed_url }) {
    async function follow(newest) {
      if (!element.reportValidity()) return;
      const { id } = await post("v1/shows", {
        feed_url,
        newest,
        ...trailerOptions(Object.fromEntries(new FormData(element))),
      });
      go(`shows/${id}`);
    }

    fill(result);
    const found = await post("v1/shows", { feed_url, dry_run: true });
    if (address.value === feed_url) fill(result, dryRun(found, follow));
  }

  const address = addressInput("feed_url", "https://example.com/feed.xml");
  address.type = "text"; // The server also takes an address with no scheme.
  address.addEventListener("input", () => fill(result));
  const element = form(
    check,
    field(
      "The feed’s address",
      address,
      "You will see its size before anything is queued. New episodes are picked up from then on.",
    ),
    trailerFields(),
    h(".actions", h("button.button.primary", "Check the feed")),
    result,
  );
  return element;
}

export function addPage({ query }) {
  const forms = { file: fileForm(), url: urlForm(), feed: feedForm() };
  const chosen = Object.hasOwn(forms, query.from) ? query.from : "file";
  const holder = h("div", forms[chosen]);

  function choose(from) {
    note("add", { from });
    fill(holder, forms[from]);
  }

  return h(
    ".narrow.stack",
    pageHead("Add episodes", { actions: sampleButton("quiet") }),
    h(".card.stack", tabs("Source", SOURCES, chosen, choose), holder),
  );
}
