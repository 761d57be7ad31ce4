// Adding episodes: files, an episode's address, a show's feed, or a list of feeds.

import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { dropped, paired } from "../lib/files.js";
import { count, number, span } from "../lib/format.js";
import { go, link, note } from "../lib/route.js";
import { button, field, form, tabs, trailerFields, trailerOptions } from "../parts/controls.js";
import { listText, offerList } from "../parts/feed-list.js";
import { icon } from "../parts/icons.js";
import { toast } from "../parts/messages.js";
import { figure, notice, pageHead } from "../parts/panels.js";
import { sampleButton } from "../parts/sample.js";
import { forget, start, uploading } from "../parts/uploads.js";

const SOURCES = { file: "Upload files", url: "Episode address", feed: "RSS feed" };
const TASTE = 5; // Episodes enough to judge a show's trailers by.

const addressInput = (name, placeholder) =>
  h("input", { name, type: "url", required: true, placeholder });

// The tabs share one set of options, which moves to the slot of the form that is shown.
const optionsSlot = () => h(".options");

function fileForm() {
  async function take(files) {
    if (!element.reportValidity()) return;
    const { episodes, strays } = paired(files);
    if (!files.length) return toast("There is no audio or video in that.", "bad");
    if (!episodes.length) return toast("Choose a transcript together with its episode.", "bad");
    if (strays.length) {
      const names = strays.slice(0, 3).map(({ name }) => name);
      toast(`Left out, as no episode has such a name: ${names.join(", ")}.`, "warn");
    }
    const options = trailerOptions(Object.fromEntries(new FormData(element)));
    const ended = await Promise.all(episodes.map((episode) => start({ ...episode, options })));
    if (!ended.every(({ episode }) => episode) || !element.isConnected || uploading()) return;
    forget(ended.map(({ id }) => id));
    go(ended.length > 1 ? "episodes" : `episodes/${ended[0].episode}`);
  }

  function onchange() {
    if (input.files.length) take([...input.files]);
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
      "Audio or video, up to 4 GB each, or a folder of them. A transcript with its episode’s name skips transcribing.",
    ),
  );
  zone.addEventListener("drop", ({ dataTransfer }) =>
    dropped(dataTransfer).then(take, () => toast("That folder cannot be read.", "bad")),
  );
  const element = form(() => input.click(), optionsSlot(), zone);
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
    optionsSlot(),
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

  // A list needs no address, so only the options are checked.
  const options = () =>
    [...element.querySelectorAll(".options input")].every((input) => input.reportValidity()) &&
    trailerOptions(Object.fromEntries(new FormData(element)));

  async function check({ feed_url }) {
    async function follow(newest) {
      const chosen = options();
      if (!chosen) return;
      const { id } = await post("v1/shows", { feed_url, newest, ...chosen });
      go(`shows/${id}`);
    }

    fill(result);
    try {
      const found = await post("v1/shows", { feed_url, dry_run: true });
      if (address.value === feed_url) fill(result, dryRun(found, follow));
    } catch (error) {
      if (!error.message.startsWith("This is an OPML list")) throw error;
      if (address.value === feed_url)
        await offerList(result, { opml_url: feed_url }, options, TASTE);
    }
  }

  async function checkFile() {
    const [file] = chooser.files;
    chooser.value = ""; // So that the same file can be chosen again.
    try {
      if (file) await offerList(result, { opml: await listText(file) }, options, TASTE);
    } catch (error) {
      fill(result, notice("bad", error.message));
    }
  }

  const chooser = h("input", { type: "file", hidden: true, onchange: checkFile });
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
    optionsSlot(),
    h(
      ".actions",
      h("button.button.primary", "Check the feed"),
      button("Choose an OPML file", () => chooser.click(), { symbol: "upload" }),
      chooser,
    ),
    result,
  );
  return element;
}

export function addPage({ query }) {
  const forms = { file: fileForm(), url: urlForm(), feed: feedForm() };
  const chosen = Object.hasOwn(forms, query.from) ? query.from : "file";
  const [holder, options] = [h("div"), trailerFields()];

  function show(from) {
    forms[from].querySelector(".options").append(options);
    return fill(holder, forms[from]);
  }

  function choose(from) {
    note("add", { from });
    show(from);
  }

  return h(
    ".narrow.stack",
    pageHead("Add episodes", { actions: sampleButton("quiet") }),
    h(".card.stack", tabs("Source", SOURCES, chosen, choose), show(chosen)),
  );
}
