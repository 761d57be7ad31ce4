// What can be done with the words that are selected in the transcript.

import { h, view } from "../lib/dom.js";
import { count, span } from "../lib/format.js";
import { toggle } from "../lib/player.js";
import { button, iconButton, playButton } from "../parts/controls.js";
import { toast } from "../parts/messages.js";
import { correctChapter, correctWords, holdsAd, markAd } from "./corrections.js";

const CHAPTER_LEAD_SECONDS = 0.3; // A player that jumps to a word's own start clips its first sound.

export function wordActions(episode) {
  const { draft, words, source, editable, audible, correctable } = episode;

  /** One word plays on from there. */
  function track(range) {
    const { start, end } = words.times(range);
    return { ...source, from: start, to: range[1] - range[0] > 1 ? end : Infinity };
  }

  function include(range, wanted = !draft.holds(range), announced = true) {
    if (!editable) return;
    if (!wanted) return draft.remove(range);
    const place = draft.add(range);
    if (holdsAd(episode, range)) toast(`Clip ${place} now holds part of an ad.`, "warn");
    else if (announced) toast(`Now in clip ${place}.`);
  }

  function startChapter(range) {
    const [first] = words.ofSentences(words.sentencesOf(range));
    const start = Math.max(words.start[first] - CHAPTER_LEAD_SECONDS, words.end[first - 1] ?? 0);
    const there = ({ sentences }) => sentences[0] === words.sentenceOf(first);
    return correctChapter(episode, episode.analysis.chapters.find(there) ?? { start });
  }

  return {
    track,
    include,
    startChapter,
    listen: (range) => audible && toggle(track(range)),
    correct: (range) => correctable && correctWords(episode, range),
  };
}

const KEYS = [
  ["←→", "word"],
  ["↑↓", "sentence"],
  ["Shift", "more"],
  ["Space", "play"],
];

/** The strip under the transcript. `show(range)` draws it, and `done()` ends the selection. */
export function selectionBar(episode, actions, done) {
  const { draft, words, editable, audible, correctable } = episode;
  const key = ([name, does]) => [h("kbd", name), ` ${does} `];
  const help = () => [
    h(
      "span.muted",
      editable
        ? "Select words, or tick a sentence, for the trailer."
        : "Select words to play them.",
    ),
    h("span.typing.muted", [...KEYS, ...(editable ? [["Enter", "add"]] : [])].map(key)),
  ];

  function tools({ range, held, ad }) {
    const { start, end } = words.times(range);
    const tool = (label, action, kind = "small") => button(label, () => action(range), { kind });
    const include = () => {
      actions.include(range);
      done();
    };
    return [
      h(
        ".actions",
        audible && playButton(actions.track(range), "the selection"),
        editable &&
          tool(held ? "Take out of the trailer" : "Add to the trailer", include, "small.primary"),
        correctable && [
          tool("Correct", actions.correct),
          tool(ad ? "Not an ad" : "Mark as ad", () => markAd(episode, range, !ad)),
          tool("Chapter here", actions.startChapter),
        ],
      ),
      h(
        ".joined.muted",
        h("span.typing", `${count(range[1] - range[0], "word")}, ${span(end - start)}`),
        iconButton("close", "End the selection", done),
      ),
    ];
  }

  const bar = view(".selection-bar", (state) => (state ? tools(state) : help()));
  const draw = bar.show;
  return Object.assign(bar, {
    role: "group",
    ariaLabel: "Selected words",
    show: (range) =>
      draw(range && { range, held: draft.holds(range), ad: holdsAd(episode, range) }),
  });
}
