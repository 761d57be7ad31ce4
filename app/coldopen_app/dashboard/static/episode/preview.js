// The draft's sound. It is put together in the browser, ahead of time, so that it plays at once.

import { call } from "../lib/api.js";
import { sum } from "../lib/format.js";
import { positionIn, stop } from "../lib/player.js";
import { pieces } from "./clip.js";
import { RATE, samplesOf, wavAddress } from "./samples.js";

const MARGIN_SECONDS = 1.5; // Fetched on either side, where the cut and the next trim will fall.
const FADE_SAMPLES = 0.008 * RATE;
const GAP_SECONDS = 0.45; // With what a cut keeps of a pause, about the published trailer's.
const LEVEL = 0.13 * 32767; // Speech at this RMS is about as loud as the published trailer.
const LONGEST_SECONDS = 600;

/** The runs of one clip, faded at each cut and brought to the common level. */
function levelled(runs) {
  let [power, peak] = [0, 1];
  for (const run of runs)
    for (let at = 0; at < run.length; at += 1) {
      power += run[at] * run[at];
      peak = Math.max(peak, Math.abs(run[at]));
    }
  const rms = Math.sqrt(power / sum(runs.map((run) => run.length))) || 1;
  const gain = Math.min(LEVEL / rms, 32767 / peak);
  for (const run of runs)
    for (let at = 0; at < run.length; at += 1)
      run[at] *= gain * Math.min(1, at / FADE_SAMPLES, (run.length - at) / FADE_SAMPLES);
  return runs;
}

export function preview({ analysis, draft, words, source, editable, path, which, signal }) {
  const read = samplesOf(source.src, analysis.duration, signal);
  const timed = (piece) => {
    const own = words.times(piece.words);
    return { ...piece, start: piece.start ?? own.start, end: piece.end ?? own.end };
  };
  let [made, making] = [null, null];

  /** Asks where the edges that have no cut yet would be cut. */
  async function findCuts() {
    const asked = draft.pieces;
    if (!editable || asked.every(({ start, end }) => start !== undefined && end !== undefined))
      return;
    const json = { clips: asked, analysis: analysis.id };
    const { clips } = await call("POST", `${path}/edit/draft`, { json, query: which, signal });
    clips.forEach(({ words: [first, stop], start, end }, index) => {
      if (asked[index].start === undefined) draft.found[`in${first}`] = start;
      if (asked[index].end === undefined) draft.found[`out${stop}`] = end;
    });
  }

  async function make(clips) {
    if (draft.seconds() > LONGEST_SECONDS) throw new Error("This draft is too long to play.");
    const around = ({ start, end }) => read(start - MARGIN_SECONDS, end + MARGIN_SECONDS);
    await Promise.all([findCuts(), ...draft.pieces.map(timed).map(around)]);
    const [parts, places] = [[], {}];
    const elapsed = () => sum(parts.map((part) => part.length)) / RATE;
    let last;
    for (const clip of clips) {
      const runs = pieces(clip, draft.found).map(timed);
      if (last && !clip.joined && last.end !== runs[0].start)
        parts.push(new Int16Array(GAP_SECONDS * RATE));
      const from = elapsed();
      parts.push(...levelled(await Promise.all(runs.map(({ start, end }) => read(start, end)))));
      [places[clip.key], last] = [{ from, to: elapsed() }, runs.at(-1)];
    }
    if (clips !== draft.clips) return;
    if (made) URL.revokeObjectURL(made.src);
    made = { clips, places, src: wavAddress(parts), duration: elapsed() };
  }

  /** One at a time, so that a run of quick changes costs the server little. */
  async function ready() {
    while (made?.clips !== draft.clips)
      await (making ??= make(draft.clips).finally(() => (making = null)));
  }

  const NOTHING = { src: "" };
  const current = () => made?.clips === draft.clips;
  function prepare() {
    if (made && !current() && positionIn(made.src) !== null) stop();
    // Whoever presses play tries again, and is told.
    if (editable) ready().catch(() => {});
  }
  draft.addEventListener("change", prepare);
  signal.addEventListener("abort", () => made && URL.revokeObjectURL(made.src));
  prepare();

  return {
    read,
    ready,
    timed,
    /** The whole draft, or one clip of it. */
    track: (key) => (current() ? { src: made.src, ...made.places[key] } : NOTHING),
    duration: () => (current() ? made.duration : draft.seconds()),
  };
}
