// What is in the episode: its transcript, chapters, ads and stories, a tab each, and its scenes.

import { fill, h } from "../lib/dom.js";
import { clock, span } from "../lib/format.js";
import { iconButton, playButton, tabs } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { empty, facts } from "../parts/panels.js";
import { correctAd, correctChapter } from "./corrections.js";
import { transcript } from "./transcript.js";

const RELATIONS = {
  sequence: "What follows",
  analepsis: "Flashback",
  prolepsis: "Flash-forward",
  concurrence: "Meanwhile",
};
const OPENING_WORDS = 60;

const KINDS = {
  chapters: {
    label: "Chapters",
    title: ({ title }) => title,
    correct: correctChapter,
    none: "The episode is too short for chapters, or keeps to one subject.",
  },
  ads: {
    label: "Ads",
    title: (_, place) => `Ad or plug ${place}`,
    correct: correctAd,
    none: "No passage sounds like an advertisement or a plug. Select one in the transcript to mark it.",
  },
  stories: {
    label: "Stories",
    title: (_, place) => `Story ${place}`,
    none: "No passage tells a series of events.",
  },
  scenes: {
    label: "Scenes",
    title: ({ scene }) => `Scene ${scene}`,
    about: ({ relation, characters, place, time }) => [
      RELATIONS[relation],
      characters.length && `Who: ${characters.join(", ")}`,
      place && `Where: ${place}`,
      time && `When: ${time}`,
    ],
    none: "A scene is a part of a story that keeps one time, one place and the same people.",
  },
};
const TABS = ["chapters", "ads", "stories"];

/** The list of one kind of passage. `reveal(range)` shows those words in the transcript. */
export function passages(episode, kind, reveal) {
  const { analysis, words, source, path, audible, correctable, events } = episode;
  const { label, title, about, none, correct } = KINDS[kind];

  function row(found, index, all) {
    const [name, [first, stop]] = [
      title(found, index + 1, all),
      words.ofSentences(found.sentences),
    ];
    const download = {
      href: `${path}/stories/${index + 1}.mp3`,
      download: "",
      "aria-label": `Download ${name}`,
      title: "Download as MP3",
    };
    const onclick = () => reveal([Math.min(first, words.length - 1), first + 1]);
    return h(
      "li",
      audible && playButton({ ...source, from: found.start, to: found.end }, name),
      h(
        ".row-text",
        h("button.row-link", { dir: "auto", onclick }, name),
        h(
          "p.facts",
          facts(clock(found.start), span(found.end - found.start), ...(about?.(found) ?? [])),
        ),
        h(
          "p.excerpt.muted",
          { dir: "auto" },
          words.said([first, Math.min(stop, first + OPENING_WORDS)]),
        ),
      ),
      correct &&
        correctable &&
        iconButton("pencil", `Correct ${name}`, () => void correct(episode, found)),
      kind === "stories" && audible && h("a.button.quiet.square", download, icon("download")),
    );
  }

  const element = h(".passages");
  const draw = () =>
    fill(
      element,
      analysis[kind].length
        ? h("ul.rows", analysis[kind].map(row))
        : empty("search", `No ${label.toLowerCase()}`, none),
    );
  events.addEventListener("corrected", draw);
  return draw();
}

/** `reveal(range, select)` shows those words in the transcript. */
export function contents(episode) {
  const { analysis, events } = episode;
  const text = transcript(episode);
  const panels = { transcript: text };
  const holder = h(".panels", text);

  function choose(kind) {
    panels[kind] ??= holder.appendChild(passages(episode, kind, (range) => reveal(range, true)));
    for (const [name, panel] of Object.entries(panels)) panel.hidden = name !== kind;
    text.search.hidden = text.hidden;
  }

  function reveal(range, select) {
    choices.firstElementChild.click();
    text.reveal(range, select);
  }

  const labels = TABS.map((kind) => {
    const many = h("small.muted", analysis[kind].length);
    events.addEventListener("corrected", () => fill(many, analysis[kind].length));
    return [kind, [KINDS[kind].label, " ", many]];
  });
  const choices = tabs(
    "Contents",
    { transcript: "Transcript", ...Object.fromEntries(labels) },
    "transcript",
    choose,
  );
  return Object.assign(
    h(
      "section.card.flush.contents",
      { "aria-label": "Contents" },
      h(".toolbar", choices, text.search),
      holder,
    ),
    { reveal },
  );
}
