// The service, live: the queue, workers, throughput, failures and back-fills.

import { get } from "../lib/api.js";
import { h, rows, view } from "../lib/dom.js";
import { STAGES, capital, cause, count, number, span, sum } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import { link, note } from "../lib/route.js";
import { mayWrite } from "../lib/session.js";
import { bars } from "../parts/bars.js";
import { button, tabs } from "../parts/controls.js";
import { retryFailed } from "../parts/episode-list.js";
import { badge, card, figure, notice, pageHead } from "../parts/panels.js";
import { showRow } from "../parts/show-row.js";

const PERIODS = { 1: "Hour", 24: "Day", 168: "Week" };
const DEVICES = { cpu: "CPU", cuda: "GPU", starting: "Starting" };
const OUTCOMES = [
  { label: "Done", tone: "tone-0" },
  { label: "Failed", tone: "tone-bad" },
];
const TIMED = ["transcribe", "analyze", "select", "render", "download"];

const quiet = (text) => h("p.muted.none", text);

const table = (heads, lines) =>
  h(
    "table",
    h(
      "thead",
      h(
        "tr",
        heads.map((head) => h("th", head)),
      ),
    ),
    h(
      "tbody",
      lines.map((cells) =>
        h(
          "tr",
          cells.map((cell) => h("td", cell)),
        ),
      ),
    ),
  );

function totals({ episodes, needs_review }) {
  const tile = (label, value, filter) =>
    h("a.card", { href: link("episodes", { filter }) }, figure(label, number(value)));
  return [
    tile("Queued", episodes.queued, "queued"),
    tile("Running", episodes.running, "running"),
    tile("Ready", episodes.done, "done"),
    tile("Needs review", needs_review, "review"),
    tile("Failed", episodes.failed, "failed"),
  ];
}

const queue = (lines) =>
  table(
    ["Priority", "Waiting", "Oldest wait"],
    lines.map(({ priority, waiting, oldest_wait }) => [
      capital(priority),
      number(waiting),
      oldest_wait === null ? "–" : span(oldest_wait),
    ]),
  );

function workers({ alive, lost }) {
  const line = ({ name, heartbeat_age }, state) => [name, state, `${span(heartbeat_age)} ago`];
  const lines = [
    ...alive.map((worker) => line(worker, badge("plain", DEVICES[worker.device]))),
    ...lost.map((worker) => line(worker, badge("bad", "Lost"))),
  ];
  return lines.length ? table(["Worker", "Device", "Heartbeat"], lines) : quiet("None.");
}

function health({ stoppages, lost }) {
  if (stoppages.length) return badge("bad", "Stopped");
  return lost ? badge("warn", `${count(lost, "worker")} lost`) : h("span.live", "Live");
}

const alarms = ({ stoppages, lost, failed_remakes }) => [
  stoppages.map((stoppage) => notice("bad", stoppage)),
  lost > 0 &&
    notice("warn", `${count(lost, "worker")} went silent in the last day without being stopped.`),
  failed_remakes > 0 &&
    notice(
      "warn",
      h(
        "a",
        { href: link("episodes", { filter: "unremade" }) },
        `${count(failed_remakes, "remake")} failed.`,
      ),
    ),
];

function charts({ series, step_seconds }) {
  const times = new Intl.DateTimeFormat(undefined, {
    hour: "numeric",
    minute: "2-digit",
    weekday: step_seconds > 3600 ? "short" : undefined,
  });
  const steps = (values) =>
    series.map((step) => ({ when: times.format(new Date(step.start)), values: values(step) }));
  const total = (value) => sum(series.map(value));
  const done = total((step) => step.done);
  const mean = total((step) => step.done * sum(Object.values(step.stage_seconds))) / done;
  const stages = TIMED.map((name, index) => ({
    name,
    label: STAGES[name],
    tone: `tone-${index}`,
  })).filter(({ name }) => series.some((step) => name in step.stage_seconds));
  const made = `${count(done, "trailer")} from ${number(total((step) => step.audio_hours))} h of audio`;
  return [
    card(
      "Throughput",
      h("small.muted", `Jobs every ${span(step_seconds)}`),
      bars(
        OUTCOMES,
        steps((step) => [step.done, step.failed]),
        number,
        made,
      ),
    ),
    card(
      "Time by stage",
      h("small.muted", "Mean of a job"),
      bars(
        stages,
        steps((step) => stages.map(({ name }) => step.stage_seconds[name] ?? 0)),
        (seconds) => `${number(seconds)} s`,
        done ? `${span(mean)} a job` : "No jobs in this period",
      ),
    ),
  ];
}

export async function operationsPage({ query, signal }) {
  let hours = Object.hasOwn(PERIODS, query.hours) ? query.hours : "24";
  let shared;

  const retry = (label, code) =>
    mayWrite() &&
    button(label, () => retryFailed({ cause: code }).then(refresh), { symbol: "retry" });
  const failure = ({ id, count: failed }) => [
    h(
      ".row-text",
      h("a.row-link", { href: link("episodes", { filter: "failed", cause: id }) }, cause(id)),
    ),
    h("span.muted", count(failed, "episode")),
    retry("Retry", id),
  ];
  const parts = {
    health: view("span", health),
    alarms: view(".stack.tight", alarms),
    totals: view(".tiles", totals),
    charts: view(".pair", charts),
    queue: view("div", queue),
    workers: view("div", workers),
    failures: rows(failure),
    backfills: rows(showRow),
  };

  const refresh = await poll(signal, async () => {
    const answer = await get("v1/operations", { hours }, signal);
    const { episodes, needs_review, failures, backfills, stoppages, service } = answer;
    const state = { stoppages, lost: service?.lost_workers.length ?? 0 };
    parts.health.show(state);
    parts.alarms.show({ ...state, failed_remakes: answer.failed_remakes });
    parts.totals.show({ episodes, needs_review });
    parts.failures.show(failures.map(({ cause: id, count: failed }) => ({ id, count: failed })));
    parts.backfills.show(backfills);
    if ((shared = service)) {
      parts.charts.show({ series: service.series, step_seconds: service.step_seconds });
      parts.queue.show(service.queue);
      parts.workers.show({ alive: service.workers, lost: service.lost_workers });
    }
    return 2;
  });

  function choose(period) {
    note("operations", { hours: (hours = period) });
    refresh();
  }

  return [
    pageHead("Operations", {
      actions: [parts.health, shared && tabs("Period", PERIODS, hours, choose)],
    }),
    parts.alarms,
    parts.totals,
    shared
      ? [
          parts.charts,
          h(
            ".pair",
            card("Queue", h("small.muted", "Without paused back-fills"), parts.queue),
            card("Workers", null, parts.workers),
          ),
        ]
      : notice(
          "plain",
          "The queue, the workers and the charts span all clients, so they need a key with the admin scope.",
        ),
    h(
      ".pair",
      card("Failures", retry("Retry all"), parts.failures, quiet("No episode has failed.")),
      card("Back-fills", null, parts.backfills, quiet("No show has episodes waiting.")),
    ),
  ];
}
