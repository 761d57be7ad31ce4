// What Coldopen can put in the trailer: a runner-up, or all that is needed around the pins.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clock, count, span } from "../lib/format.js";
import { pause } from "../lib/player.js";
import { button, playButton } from "../parts/controls.js";
import { modal, toast } from "../parts/messages.js";
import { facts } from "../parts/panels.js";
import { gathered, newClip, pieces } from "./clip.js";

/** `place` is the index of the clip that makes way, if one does. */
export async function offerRunnersUp({ draft, words, source }, place) {
  const swapping = place !== undefined;
  const row = (close) => (offer, index) => {
    const range = [offer.first, offer.stop];
    const { start, end } = words.times(range);
    const clip = { ...offer, key: newClip(range).key, pinned: true };
    const clips = swapping ? draft.clips.with(place, clip) : [...draft.clips, clip];
    const length = `Trailer: ${Math.round(draft.seconds(clips))} s`;
    return h(
      "li",
      playButton({ ...source, from: start, to: end }, `runner-up ${index + 1}`),
      h(
        ".row-text",
        h("p", { dir: "auto" }, words.said(range)),
        h("p.facts", facts(clock(start), span(end - start), length, offer.reason)),
      ),
      button(swapping ? "Swap in" : "Add", () => close(clips)),
    );
  };
  const chosen = await modal(
    swapping ? `Swap clip ${place + 1} for a runner-up` : "Add a runner-up",
    (close) => h("ul.rows.offers", draft.runnersUp.map(row(close))),
  );
  pause();
  if (chosen) draft.set(chosen);
}

export async function fillTheRest({ draft, words, analysis, path, which, signal }) {
  const before = draft.clips;
  const isOld = ({ first, stop }) => before.find((old) => old.first === first && old.stop === stop);

  async function ask(turnedDown) {
    const json = {
      analysis: analysis.id,
      clips: before.flatMap((clip) =>
        pieces(clip, draft.found).map((piece) => ({ ...piece, pinned: clip.pinned })),
      ),
      without: turnedDown.slice(-100).map((range) => ({ words: range })),
    };
    const { clips } = await call("POST", `${path}/edit/fill`, { json, query: which, signal });
    return gathered(clips, words);
  }

  const unused = () => draft.turnedDown.filter((range) => !draft.holds(range));
  let clips = await ask(unused());
  if (clips.length === before.length && clips.every(isOld)) {
    // These are the best already, so whoever asks wants others.
    const loose = before.filter((clip) => !clip.pinned).map(({ first, stop }) => [first, stop]);
    const others = await ask([...unused(), ...loose]);
    if (others.every(isOld)) return toast("Nothing else fits. Unpin a clip to make room.");
    draft.turnedDown.push(...loose);
    clips = others;
  }
  if (draft.clips !== before) return toast("The draft changed meanwhile, so nothing was filled.");
  draft.set(clips.map((clip) => ({ ...clip, pinned: Boolean(isOld(clip)?.pinned) })));
  const kept = clips.filter(isOld).length;
  toast(`${count(kept, "clip")} kept, ${clips.length - kept} new.`);
}
