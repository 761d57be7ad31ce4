// How far an episode or a show's back-fill has come.

import { h } from "../lib/dom.js";
import { STAGES, cause, number, percent, sum } from "../lib/format.js";
import { badge, meter } from "./panels.js";

export const isActive = ({ status }) => status === "queued" || status === "running";

export function episodeStatus({ status, stage, progress, error, needs_review, edited }) {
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
  if (needs_review) return badge("warn", "Needs review");
  return edited ? badge("accent", "Edited") : badge("good", "Ready");
}

const BACKFILL = {
  running: ["accent", "Back-filling"],
  paused: ["warn", "Paused"],
  cancelled: ["plain", "Cancelled"],
  done: ["good", "Up to date"],
};

export function showStatus(show) {
  if (show.opted_out) return badge("plain", "Opted out");
  return show.poll_error ? badge("bad", "Feed problem") : badge(...BACKFILL[show.backfill]);
}

export function backfillProgress({ episodes }) {
  const total = sum(Object.values(episodes));
  const part = (status) =>
    h(`i.${status}`, { style: { width: `${(100 * episodes[status]) / (total || 1)}%` } });
  const failed = episodes.failed > 0 && `, ${number(episodes.failed)} failed`;
  return h(
    ".backfill",
    h(".parts", ["done", "failed", "running"].map(part)),
    h("small.muted", `${number(episodes.done)} of ${number(total)} ready`, failed),
  );
}
