// Episodes with their search and filters, on their own page and on a show's.

import { post, trailerSource } from "../lib/api.js";
import { h, view } from "../lib/dom.js";
import { ago, cause, count, date, span, titleOf } from "../lib/format.js";
import { link } from "../lib/route.js";
import { mayWrite } from "../lib/session.js";
import { button, playButton, searchBox, tabs } from "./controls.js";
import { icon } from "./icons.js";
import { listing } from "./listing.js";
import { toast } from "./messages.js";
import { empty, facts } from "./panels.js";
import { episodeStatus, isActive } from "./status.js";

const FILTERS = {
  "": "All",
  review: "Needs review",
  done: "Ready",
  running: "Running",
  queued: "Queued",
  failed: "Failed",
  cancelled: "Cancelled",
};
const QUERIES = {
  review: { needs_review: true },
  unremade: { remake: "failed" },
  withdrawn: { withdrawn: true },
};
// Rare, so they have a tab only when a link has led to them.
const LINKED = { unremade: "Remake failed", withdrawn: "Withdrawn" };

export const episodeFacts = ({ duration, published_at, created_at }) => [
  duration && span(duration),
  published_at ? `Published ${date(published_at)}` : `Added ${ago(created_at)}`,
];

export async function retryFailed(which) {
  const { retried } = await post("v1/episodes/retry", which);
  toast(`${count(retried, "episode")} queued again.`);
}

function row(episode, withShow) {
  const title = titleOf(episode);
  return [
    episode.trailer
      ? playButton({ src: trailerSource(episode.id, episode.trailer) }, `the trailer of ${title}`)
      : h(".no-play", icon(episode.status === "failed" ? "alert" : "episodes")),
    h(
      ".row-text",
      h("a.row-link", { href: link(`episodes/${episode.id}`), dir: "auto" }, title),
      h("p.facts", facts(withShow && episode.show_title, ...episodeFacts(episode))),
    ),
    episodeStatus(episode),
  ];
}

/** `welcome` draws what stands in for the list when there are no episodes at all. */
export async function episodeList({ path, query, signal, showId, welcome, changed }) {
  const list = await listing({
    noun: "episodes",
    path,
    query,
    signal,
    request: ({ q, filter, cause }) => ({
      q,
      cause,
      show_id: showId,
      ...(Object.hasOwn(QUERIES, filter) ? QUERIES[filter] : { status: filter }),
    }),
    row: (episode) => row(episode, !showId),
    isBusy: isActive,
    changed,
    nothing({ q, filter, cursor }) {
      if (!q && !filter && !cursor) return welcome();
      if (!q && filter === "review")
        return empty(
          "check",
          "Nothing needs review",
          "A trailer is listed here when Coldopen doubts one of its picks.",
        );
      return empty("search", "No episodes match", "Try other words, or another filter.");
    },
  });

  const failures = view(".actions", (query) => {
    const retry = () => retryFailed({ cause: query.cause, show_id: showId }).then(list.refresh);
    return (
      query.filter === "failed" && [
        query.cause &&
          button([cause(query.cause), icon("close")], () => narrow({ cause: null }), {
            title: "Show every cause",
          }),
        // The API retries by cause and show, which would be more than a search has on screen.
        mayWrite() && !query.q && button("Retry all", retry, { symbol: "retry" }),
      ]
    );
  });

  function narrow(changes) {
    query = { ...query, ...changes };
    list.filter(changes);
    failures.show(query);
  }

  const filters = { ...FILTERS };
  if (Object.hasOwn(LINKED, query.filter)) filters[query.filter] = LINKED[query.filter];
  const tools = h(
    ".toolbar",
    searchBox("Search episodes", query.q, (q) => narrow({ q })),
    tabs("Filter", filters, query.filter ?? "", (filter) => narrow({ filter, cause: null })),
    failures.show(query),
  );
  return Object.assign(h(".card.flush", tools, list), { refresh: list.refresh });
}
