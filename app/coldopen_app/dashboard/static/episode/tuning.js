// A clip's cuts on a zoomed waveform, to be moved by a word or by a hundredth of a second.

import { fill, h } from "../lib/dom.js";
import { exactClock } from "../lib/format.js";
import { play, stop } from "../lib/player.js";
import { button } from "../parts/controls.js";
import { modal } from "../parts/messages.js";
import { SAME_SECONDS, between, pieces } from "./clip.js";
import { wavAddress } from "./samples.js";
import { drawBars, loudness } from "./waveform.js";
import { numbers } from "./words.js";

const REACH_SECONDS = 1; // Shown on either side of a cut.
const HEARD_SECONDS = 1.5; // Played of the side that is kept.
const SHORTEST_SECONDS = 0.1;
const BARS = 200;

let auditioned;

/** `index` counts the clip's runs of kept words, and `edge` is "start" or "end". */
async function cutter({ draft, words, preview }, key, index, edge, label) {
  const opens = edge === "start";
  const isOuter = index === (opens ? 0 : -1);
  const clip = () => draft.clips.find((each) => each.key === key);
  const piece = () => preview.timed(pieces(clip(), draft.found).at(index));
  const [wave, labels, time] = [h(".wave"), h(".cut-words", { dir: "ltr" }), h("time.muted")];
  const slider = h("input", { type: "range", step: 0.01, "aria-label": label, oninput, onchange });
  let [from, levels, centred] = [0, []];

  /** The words that are kept with the cut here. It takes in, or lets go, each that it passes. */
  function wordsFor(cut) {
    const passed = (seconds) => words.at(seconds) + (seconds > words.middle(words.at(seconds)));
    const [first, stop] = centred.words;
    // The words' times can be off, and the cut that was found by their sound says by how much.
    const [next, known] = [opens ? first : stop, centred[edge]];
    const gap = Math.min(Math.max(known, words.end[next - 1] ?? 0), words.start[next] ?? known);
    const by = isOuter ? passed(gap + cut - known) - passed(gap) : 0;
    const range = opens ? [first + by, stop] : [first, stop + by];
    return range[0] >= 0 && range[0] < range[1] && range[1] <= words.length ? range : null;
  }

  function oninput() {
    const { start, end } = piece();
    let cut = Math.max(from + slider.valueAsNumber, 0);
    cut = opens ? Math.min(cut, end - SHORTEST_SECONDS) : Math.max(cut, start + SHORTEST_SECONDS);
    const range = wordsFor(cut) ?? piece().words;
    if (Math.abs(cut - words.times(range)[edge]) <= SAME_SECONDS + 0.001) cut += 0.012;
    const name = opens ? `in${range[0]}` : `out${range[1]}`;
    const moved = (old) => ({
      ...(isOuter ? between(old, opens ? [range[0], old.stop] : [old.first, range[1]]) : old),
      cuts: { ...old.cuts, [name]: Math.round(cut * 1000) / 1000 },
    });
    draft.change(key, moved, slider);
    draw();
  }

  async function onchange() {
    const { start, end } = piece();
    const heard = opens
      ? preview.read(start, Math.min(start + HEARD_SECONDS, end))
      : preview.read(Math.max(end - HEARD_SECONDS, start), end);
    const src = wavAddress([await heard]);
    if (element.isConnected) play({ src });
    URL.revokeObjectURL(auditioned);
    auditioned = src;
  }

  function draw() {
    const { words: range, [edge]: cut } = piece();
    const isKept = (bar) => from + ((bar + 0.5) * 2 * REACH_SECONDS) / BARS > cut === opens;
    fill(
      wave,
      drawBars(levels, (bar) => (isKept(bar) ? "accent" : "tone-4"), true),
    );
    const near = numbers([words.at(from), words.at(from + 2 * REACH_SECONDS) + 1]);
    const share = (seconds) => `${(50 * seconds) / REACH_SECONDS}%`;
    const label = (n) =>
      h(
        n >= range[0] && n < range[1] ? "b" : "span",
        {
          style: {
            left: share(words.start[n] - from),
            width: share(words.end[n] - words.start[n]),
          },
        },
        words.text[n],
      );
    fill(labels, near.map(label));
    time.textContent = exactClock(cut);
    Object.assign(slider, { max: 2 * REACH_SECONDS, value: cut - from });
    slider.ariaValueText = time.textContent;
  }

  async function centre() {
    await preview.ready();
    const cut = (centred = piece())[edge];
    from = cut - REACH_SECONDS;
    // Peaks that are far apart in power are nearer to the ear.
    levels = loudness([...(await preview.read(from, cut + REACH_SECONDS))], BARS).map(Math.sqrt);
    draw();
  }

  const byWord = (text, more) => {
    async function trim() {
      const { first, stop } = clip();
      const range = opens ? [first - more, stop] : [first, stop + more];
      if (range[0] < 0 || range[0] >= range[1] || range[1] > words.length) return;
      // A cut that was dragged past this word would leave it sounding as before.
      const { [opens ? `in${range[0]}` : `out${range[1]}`]: _, ...cuts } = clip().cuts;
      draft.change(key, (old) => ({ ...between(old, range), cuts }));
      await centre();
      await onchange();
    }
    return button(text, trim, { kind: "quiet", repeats: true });
  };

  const element = h(
    "section.cutter",
    { "aria-label": label },
    h(
      "header",
      h("h3", label, " ", time),
      h(
        ".actions",
        isOuter && [byWord("One word less", -1), byWord("One word more", 1)],
        button("Listen", onchange, { kind: "quiet", symbol: "play", repeats: true }),
      ),
    ),
    h(".cut-wave", wave, slider),
    labels,
  );
  await centre();
  return element;
}

export async function tune(episode, key) {
  const { draft, words } = episode;
  const place = draft.clips.findIndex((clip) => clip.key === key);
  const runs = pieces(draft.clips[place]);
  const splices = runs.slice(1).flatMap(({ words: [first] }, index) => {
    const struck = `“${words.said([runs[index].words[1], first])}”`;
    return [
      [index, "end", `Before ${struck}`],
      [index + 1, "start", `After ${struck}`],
    ];
  });
  const edges = [[0, "start", "Start"], ...splices, [-1, "end", "End"]];
  const cutters = await Promise.all(edges.map((edge) => cutter(episode, key, ...edge)));
  await modal(`The cuts of clip ${place + 1}`, (close) => [
    h("p.muted", "Drag a line, or move it with the arrow keys. Each move plays what is kept."),
    cutters,
    h(
      ".actions",
      button("Done", () => close(), { kind: "primary" }),
    ),
  ]);
  stop();
}
