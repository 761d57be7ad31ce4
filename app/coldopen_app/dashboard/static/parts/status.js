// How far an episode or a show's back-fill has come.

import { h } from "../lib/dom.js";
import { STAGES, cause, number, percent, sum } from "../lib/format.js";
import { badge, meter } from "./panels.js";

export const isActive = ({ status }) => status === "queued" || status === "running";

export function episodeStatus({ status, stage, progress, error, needs_review, edited, withdrawn }) {
  const doing = STAGES[stage] ?? "Starting";
  if (status === "running")
    return h(
      ".working",
      h("span", progress ? `${doing} ${percent(progress)}` : `${doing}…`),
      meter(progress, doing),
    );
  if (status === "queued") return badge("plain", "Queued");
  if (status === "cancelled") return badge("plain", "Cancelled");
  if (status === "failed") return badge("bad", cause(error.code));
  if (withdrawn) return badge("warn", "Withdrawn");
  if (needs_review) return badge("warn", "Needs review");
  return edited ? badge("accent", "Edited") : badge("good", "Ready");
}

const BACKFILL = {
  running: ["accent", "Back-filling"],
  paused: ["warn", "Paused"],
  cancelled: ["plain", "Cancelled"],
  done: ["good", "Up to date"],
};

const unfinished = ({ queued, running }) => queued + running;

export function showStatus(show) {
  const { backfill, episodes, remakes, withdrawn } = show;
  const failed = episodes.failed + remakes.failed;
  if (show.opted_out) return badge("plain", "Opted out");
  if (show.poll_error) return badge("bad", "Feed problem");
  if (unfinished(remakes) && !unfinished(episodes) && backfill !== "paused")
    return badge("accent", "Remaking");
  if (backfill === "done" && failed) return badge("bad", `${number(failed)} failed`);
  if (backfill === "done" && withdrawn) return badge("warn", `${number(withdrawn)} withdrawn`);
  return badge(...BACKFILL[backfill]);
}

export function backfillProgress({ episodes, left_out = 0 }, done = "ready") {
  const total = sum(Object.values(episodes)) - left_out;
  const part = (status) =>
    h(`i.${status}`, { style: { width: `${(100 * episodes[status]) / (total || 1)}%` } });
  const failed = episodes.failed > 0 && `, ${number(episodes.failed)} failed`;
  return h(
    ".backfill",
    h(".parts", ["done", "failed", "running"].map(part)),
    h("small.muted", `${number(episodes.done)} of ${number(total)} ${done}`, failed),
  );
}
