// One episode, from the queue to its trailers.

import { correctTitle } from "../episode/corrections.js";
import { forgetDrafts } from "../episode/draft.js";
import { progress } from "../episode/progress.js";
import { download, share } from "../episode/sharing.js";
import { remakeReport, trailerTabs } from "../episode/trailers.js";
import { workbench } from "../episode/workbench.js";
import { call, get, post } from "../lib/api.js";
import { fill, h, view } from "../lib/dom.js";
import { language, titleOf } from "../lib/format.js";
import { wayBack } from "../lib/places.js";
import { stop } from "../lib/player.js";
import { poll } from "../lib/poll.js";
import { note } from "../lib/route.js";
import { mayWrite } from "../lib/session.js";
import { button, iconButton } from "../parts/controls.js";
import { episodeFacts } from "../parts/episode-list.js";
import { confirmed } from "../parts/messages.js";
import { facts, notice, pageHead } from "../parts/panels.js";
import { episodeStatus, isActive } from "../parts/status.js";
import { posting } from "../posting/dialog.js";

const NOTES = {
  remaking:
    "The clips are being chosen afresh, with today’s models and settings. An edit stays as it is.",
  gone: "The episode’s audio is no longer kept, so it cannot be played or edited. The trailer still plays.",
  partial: "Only the opening was transcribed, as the intro style needs no more.",
};

export async function episodePage({ id, query, signal }) {
  const path = `v1/episodes/${id}`;
  const step = (name) => (json) => post(`${path}/${name}`, json).then(refresh);
  const approve = () => call("PATCH", path, { json: { needs_review: false } }).then(refresh);
  let [episode, jobs, chosen] = [null, [], query.trailer];
  let [bench, benchLife, seen] = [null, new AbortController(), null];
  let [beforeRemake, report] = [null, null];

  async function remove() {
    const consequence = `“${titleOf(episode)}” is removed with its audio, transcript and trailers.`;
    if (!(await confirmed("Delete this episode?", consequence, "Delete the episode"))) return;
    await call("DELETE", path);
    forgetDrafts(id);
    location.replace(wayBack(episode).href);
  }

  async function remake() {
    const before = jobs[0];
    await post(`${path}/remake`);
    [beforeRemake, report] = [before, null];
    await refresh();
  }

  function open(trailer) {
    note(`episodes/${id}`, { trailer: (chosen = trailer) });
    return refresh();
  }

  const published = (action) => () => bench.publishing.whenPublished(() => action(episode, bench));
  const head = view("div", ({ title, back, about, state, ready, active }) =>
    pageHead(title, {
      back,
      beside:
        mayWrite() &&
        iconButton("pencil", "Correct the title", () => void correctTitle(path, title, refresh)),
      about: [state && episodeStatus(state), facts(...about)],
      actions: [
        ready && [
          button("Share", published(share), { symbol: "share" }),
          button("Download", published(download), { symbol: "download" }),
          button("Video and more", published((_, { which }) => posting(id, which.trailer, refresh))),
        ],
        mayWrite() && [
          active && button("Cancel", step("cancel")),
          iconButton("trash", "Delete", remove),
        ],
      ],
    }),
  );
  const notices = view(".stack.tight", ({ doubts, warnings, report, ...flags }) => [
    doubts &&
      notice(
        "warn",
        [h("strong", "Listen before publishing. "), doubts.join(" ")],
        mayWrite() && button("It’s fine", approve, { symbol: "check" }),
      ),
    report && notice("good", report),
    Object.entries(NOTES).map(
      ([name, text]) => flags[name] && notice(name === "remaking" ? "accent" : "plain", text),
    ),
    warnings?.map((warning) => notice("plain", warning)),
  ]);
  notices.ariaLive = "polite";
  const waiting = view(".card", (job) => progress(job, mayWrite() && step("retry")));
  const [trailers, body] = [trailerTabs(id, open), h("div")];
  const setbacks = view(".stack.tight", ({ withdrawn, remake_error }) => [
    withdrawn &&
      notice("warn", "This trailer holds a phrase that its show blocks, so it is not public."),
    remake_error &&
      notice(
        "bad",
        `The remake failed. ${remake_error.detail}`,
        mayWrite() && button("Retry", () => step("retry")(), { symbol: "retry" }),
      ),
  ]);

  function closeBench() {
    if (bench) stop();
    benchLife.abort();
    [bench, benchLife] = [null, new AbortController()];
  }

  /** Takes in an edit from elsewhere, and starts over for another trailer or a new analysis. */
  async function updateBench(job) {
    const now = JSON.stringify([episode.trailer, jobs.map((each) => [each.id, each.trailer?.url])]);
    if (bench && bench.which.trailer !== (job.role === "added" && job.id)) closeBench();
    if (bench?.draft.saving) return;
    if (bench && now !== seen) {
      const { version } = bench.draft.edit;
      const edit = await get(`${path}/edit`, bench.which, signal);
      if (edit.analysis !== bench.analysis.id) closeBench();
      // A save from this page may have overtaken the answer.
      else if (bench.draft.saving || bench.draft.edit.version !== version) return;
      else bench.draft.rebase(edit);
    }
    bench ??= await workbench(episode, job, {
      signal: AbortSignal.any([signal, benchLife.signal]),
      refresh: () => refresh(),
      remake: job.role === "main" && remake,
    });
    seen = now;
  }

  const refresh = await poll(signal, async () => {
    const asked = chosen;
    episode = await get(path, {}, signal);
    const { status, needs_review, remaking, url, show_id } = episode;
    const done = status === "done";
    const listed = done ? (await get(`${path}/trailers`, {}, signal)).trailers : [episode];
    jobs = listed.filter(({ role }) => role !== "other");
    const job = jobs.find((each) => each.id === asked && each.role === "added") ?? jobs[0];
    const [main, ready] = [job.role === "main", job.status === "done"];
    if (ready) await updateBench(job);
    else closeBench();
    if (beforeRemake && beforeRemake.id !== jobs[0].id) {
      report = remakeReport(beforeRemake, jobs[0]);
      beforeRemake = null;
    }

    const { stage, error, delay, options } = job;
    const shown = ready
      ? bench.element
      : waiting.show({
          ...{ status: job.status, stage, progress: job.progress, error, delay },
          ...{ main, url, show_id, language: options.language },
        });
    if (shown.parentNode !== body) fill(body, shown);
    trailers.show(jobs, main ? null : job.id, episode).hidden = !done;
    const { trailer, edited, withdrawn } = job;
    head.show({
      title: titleOf(episode),
      back: wayBack(episode),
      about: [...episodeFacts(episode), episode.trailer && language(episode.trailer.language)],
      state: ready && { status, needs_review: main && needs_review, edited, withdrawn },
      ready,
      active: isActive(job),
    });
    setbacks.show({ withdrawn, remake_error: episode.remake_error });
    notices.show(
      ready && {
        doubts: main && needs_review && trailer.review,
        warnings: trailer.strong_language?.length
          ? [...trailer.warnings, `Strong language: ${trailer.strong_language.join(", ")}.`]
          : trailer.warnings,
        report: main && report,
        remaking: main && remaking,
        gone: !episode.source_kept,
        partial: !bench.analysis.complete,
      },
    );
    return (jobs.some(isActive) || remaking) && delay?.code !== "paused" ? 0.7 : 10;
  });
  return [head, setbacks, notices, trailers, body];
}
