// One show: its back-fill, its preview feed, its settings and its episodes.

import { call, get, post } from "../lib/api.js";
import { h, view } from "../lib/dom.js";
import { ago, count, number, sum } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import { go, link } from "../lib/route.js";
import { mayWrite } from "../lib/session.js";
import {
  button,
  copyField,
  downloadLink,
  field,
  form,
  iconButton,
  trailerFields,
  trailerOptions,
} from "../parts/controls.js";
import { episodeList, retryFailed } from "../parts/episode-list.js";
import { confirmed, toast } from "../parts/messages.js";
import { card, empty, facts, folded, notice, pageHead } from "../parts/panels.js";
import { backfillProgress, showStatus } from "../parts/status.js";
import { soundAndVideo } from "../posting/show-card.js";

const STEPS = {
  running: { pause: "Pause", cancel: "Cancel" },
  paused: { resume: "Resume", cancel: "Cancel" },
  cancelled: { resume: "Resume" },
  done: {},
};

function settings(show, save, remake) {
  const values = (fields) => ({
    ...trailerOptions(fields),
    feed_url: fields.feed_url,
    vocabulary: fields.vocabulary.trim() || null,
    blocked_phrases: fields.blocked
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean),
    webhook_url: fields.webhook_url || null,
    opted_out: "opted_out" in fields,
  });

  /** Only what was changed here is sent, as the rest may since have been changed elsewhere. */
  async function submit(fields) {
    const now = values(fields);
    const differs = ([name, value]) => JSON.stringify(value) !== JSON.stringify(saved[name]);
    await save(Object.fromEntries(Object.entries(now).filter(differs)));
    saved = now;
  }

  async function saveAndRemake() {
    const fields = Object.fromEntries(new FormData(element));
    if (!element.reportValidity()) return;
    if (JSON.stringify(values(fields)) !== JSON.stringify(saved)) await submit(fields);
    await remake();
  }

  const element = form(
    submit,
    h(
      "fieldset.stack",
      { disabled: !mayWrite() },
      trailerFields(show),
      field(
        "Vocabulary",
        h("textarea", { name: "vocabulary", rows: 2, maxLength: 400 }, show.vocabulary ?? ""),
        "Names and terms to listen for, spelled as you want them, with commas between.",
      ),
      field(
        "Blocked phrases",
        h("textarea", { name: "blocked", rows: 3 }, show.blocked_phrases.join("\n")),
        "One a line. A sentence that holds one stays out of trailers, and a trailer that holds one is withdrawn.",
      ),
      field(
        "Feed",
        h("input", { name: "feed_url", type: "url", required: true, value: show.feed_url }),
      ),
      field(
        "Webhook",
        h("input", {
          name: "webhook_url",
          type: "url",
          placeholder: "None",
          value: show.webhook_url,
        }),
      ),
      h(
        "label.check",
        h("input", { name: "opted_out", type: "checkbox", checked: show.opted_out }),
        "This show has opted out of trailers",
      ),
      mayWrite() &&
        h(
          ".actions",
          h("button.button.primary", "Save settings"),
          button("Remake trailers", saveAndRemake),
        ),
      h(
        "small.muted",
        "Settings apply to trailers not yet started. Remaking saves them, applies them to the rest, and keeps edits.",
      ),
    ),
  );
  let saved = mayWrite() && values(Object.fromEntries(new FormData(element)));
  return element;
}

export async function showPage({ id, query, signal }) {
  const path = `v1/shows/${id}`;
  const step = (name) => () => post(`${path}/${name}`).then(refresh);
  let [show, episodes, counts] = [];

  async function save(json) {
    await call("PATCH", path, { json });
    toast("Settings saved.");
    await refresh();
  }

  async function remake() {
    const { remaking } = await post(`${path}/remake`);
    toast(`${count(remaking, "trailer")} will be made again.`);
    await refresh();
  }

  async function remove() {
    const many = count(sum(Object.values(show.episodes)), "episode");
    if (
      !(await confirmed(
        "Delete this show?",
        `“${show.title}” and its ${many} are removed, with their trailers.`,
        "Delete the show",
      ))
    )
      return;
    await call("DELETE", path);
    go("shows");
  }

  const head = view(".stack", ({ title, feed_url, checked, problem, opted_out }) => [
    pageHead(title, {
      back: { href: link("shows"), label: "Shows" },
      about: facts(feed_url, checked),
      actions: mayWrite() && [
        !opted_out && button("Check for new episodes", step("poll"), { symbol: "retry" }),
        iconButton("trash", "Delete", remove),
      ],
    }),
    problem && notice("bad", `The feed could not be read: ${problem}`),
  ]);
  const state = view("span", showStatus);
  const offer = (label, action) => mayWrite() && button(label, () => action().then(refresh));
  const listed = (filter, text) => h("a", { href: link(`shows/${id}`, { filter }) }, text);
  const progress = view(".stack.tight", ({ episodes, left_out, remakes, withdrawn, opted_out }) => [
    backfillProgress({ episodes, left_out }),
    h(
      "p.facts",
      facts(
        ...Object.entries({
          running: episodes.running,
          queued: episodes.queued,
          cancelled: episodes.cancelled - left_out,
          "left out": left_out,
        }).map(([status, many]) => many && `${number(many)} ${status}`),
      ),
    ),
    left_out > 0 &&
      !opted_out &&
      h(
        ".actions",
        offer("Make the rest", () => post(`${path}/resume?newest=${sum(Object.values(episodes))}`)),
      ),
    sum(Object.values(remakes)) > remakes.done && backfillProgress({ episodes: remakes }, "remade"),
    remakes.failed > 0 &&
      notice(
        "bad",
        listed("unremade", `${count(remakes.failed, "remake")} failed.`),
        offer("Retry failures", () => retryFailed({ show_id: id })),
      ),
    withdrawn > 0 &&
      notice(
        "warn",
        listed("withdrawn", `${count(withdrawn, "trailer")} withdrawn for a blocked phrase.`),
        offer("Remake them", () => post(`${path}/remake?withdrawn=true`)),
      ),
  ]);
  const steps = view(
    ".actions",
    (backfill) =>
      mayWrite() &&
      Object.entries(STEPS[backfill]).map(([name, label]) => button(label, step(name))),
  );

  const publish = view(".stack", ({ opted_out, preview_feed }) =>
    opted_out
      ? h("p.muted", "The show has opted out, so its trailers and its preview feed are not public.")
      : [
          copyField(
            "Preview feed",
            preview_feed,
            "This show’s trailers, for any podcast app. It needs no key.",
          ),
          h(".actions", downloadLink("Soundbite tags", `${path}/soundbites.xml`, "soundbites.xml")),
        ],
  );

  const refresh = await poll(signal, async () => {
    show = await get(path, {}, signal);
    const { title, feed_url, polled_at, poll_error, opted_out, preview_feed } = show;
    // The list is brought along, so that it never contradicts the figures.
    if (counts !== (counts = JSON.stringify(show.episodes))) await episodes?.refresh();
    head.show({
      title,
      feed_url,
      checked: polled_at && `Checked ${ago(polled_at)}`,
      problem: !opted_out && poll_error,
      opted_out,
    });
    state.show(show);
    progress.show(show);
    steps.show(opted_out ? "done" : show.backfill);
    publish.show({ opted_out, preview_feed });
    return show.backfill === "running" ? 2 : 10;
  });
  const welcome = () =>
    empty("episodes", "No episodes", "New episodes in the feed will appear here.");
  const changed = () => void refresh();
  episodes = await episodeList({
    path: `shows/${id}`,
    query,
    signal,
    showId: id,
    welcome,
    changed,
  });

  // On a narrow screen these come before the episodes, and so are folded.
  const wide = matchMedia("(min-width: 961px)").matches;
  const cards = [
    card("Back-fill", state, progress, steps),
    folded("Publish", () => publish, wide),
    folded("Settings", () => settings(show, save, remake), wide),
    folded("Sound and video", () => soundAndVideo(show, signal, changed), wide),
  ];
  return [head, h(".split", h(".stack", cards), episodes)];
}
