// A finished trailer: its editor beside the episode's contents, then the timeline and the rest.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { mayWrite } from "../lib/session.js";
import { toast } from "../parts/messages.js";
import { folded } from "../parts/panels.js";
import { contents, passages } from "./contents.js";
import { Draft } from "./draft.js";
import { editor } from "./editor.js";
import { narrative } from "./narrative.js";
import { preview } from "./preview.js";
import { publisher } from "./saving.js";
import { timeline } from "./timeline.js";
import { Words } from "./words.js";

const WAVEFORM_POINTS = 6000; // A bar each at the closest zoom.

/**
 * Of `job`, one of the episode's trailers. `signal` ends it, `refresh()` has the page ask for the
 * episode again, and `remake()` is there for a trailer that can be made afresh.
 */
export async function workbench({ id, source_kept }, job, { signal, refresh, remake }) {
  const path = `v1/episodes/${id}`;
  const which = { trailer: job.role === "added" && job.id }; // The query that names it.
  const [analysis, columns, edit] = await Promise.all([
    get(`${path}/analysis`, {}, signal),
    get(`${path}/words`, {}, signal),
    get(`${path}/edit`, which, signal),
  ]);
  const words = new Words(columns);
  const episode = {
    id,
    path,
    which,
    analysis,
    words,
    draft: new Draft(`${id}/${which.trailer || "main"}`, words, edit),
    events: new EventTarget(), // Fires "corrected" when `analysis` or `words` has changed.
    signal,
    refresh,
    remake,
    source: { src: `${path}/audio.wav` },
    kind: which.trailer ? `${job.options.style} ${job.options.seconds} s` : "trailer", // In files' names.
    wanted: job.options.seconds,
    audible: source_kept,
    editable: source_kept && mayWrite(),
    correctable: mayWrite(),
  };
  episode.preview = preview(episode);
  episode.publishing = publisher(episode);

  const inside = contents(episode);
  function reveal(range) {
    inside.scrollIntoView({ block: "nearest" });
    inside.reveal(range, true);
  }
  const overview = timeline(episode, (seconds) => inside.reveal([words.at(seconds)]));
  const [trailer, saveBar] = editor(episode, reveal);
  if (source_kept) {
    get(`${path}/waveform`, { points: WAVEFORM_POINTS }, signal).then(
      ({ levels }) => overview.showLevels(levels),
      (error) => signal.aborted || toast(`No waveform: ${error.message}`, "bad"),
    );
  }
  const element = h(
    ".workbench",
    h(".editing", trailer, inside),
    overview,
    folded("Scenes", () => passages(episode, "scenes", reveal)),
    folded("Narrativity and the arc", () => narrative(analysis)),
    saveBar,
  );
  return { ...episode, element };
}
