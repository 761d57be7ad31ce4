// The whole episode at a glance: chapters, the waveform with clips and ads, stories and a score.

import { fill, h } from "../lib/dom.js";
import { clock } from "../lib/format.js";
import { isPlaying, play, player, positionIn } from "../lib/player.js";
import { legend } from "../parts/bars.js";
import { iconButton, playButton, select } from "../parts/controls.js";
import { BAR_PIXELS, drawBars, fullScale, highest, loudness } from "./waveform.js";

const SCORES = {
  hook: "Strong moments",
  overview: "Says what it is about",
  story: "Storytelling",
  promo: "Advertising",
  boundary: "New subject",
};
const MARKS = [
  { label: "In the trailer", tone: "accent" },
  { label: "Runner-up", tone: "runner-up" },
  { label: "Ad or plug", tone: "tone-3" },
  { label: "Story", tone: "tone-2" },
];
const KEY_SECONDS = { ArrowLeft: -5, ArrowRight: 5, PageDown: -60, PageUp: 60, Home: -Infinity };
const TICK_SECONDS = [5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400];
const TICK_PIXELS = 76;
const MAX_ZOOM = 16;

/** `seek(seconds)` is called when a place is chosen. `showLevels(levels)` draws the waveform. */
export function timeline({ analysis, draft, words, source, events, signal }, seek) {
  const { duration, sentences } = analysis;
  const share = (seconds) => `${(100 * seconds) / duration}%`;
  const over = (selector, { start, end }, ...children) =>
    h(selector, { style: { left: share(start), width: share(end - start) } }, children);
  const placed = (clips) => clips.map(({ first, stop }) => words.times([first, stop]));
  let [levels, zoom, score, width] = [[], 1, "hook", 0];

  const [chapters, stories, wave, marks, scores, ruler, head] = [
    h(".chapter-lane"),
    h(".story-lane"),
    h(".wave"),
    h(".marks"),
    h(".scores"),
    h(".ruler"),
    h(".playhead"),
  ];
  const time = h("time.muted");
  const lanes = h(
    ".lanes",
    {
      role: "slider",
      tabindex: 0,
      "aria-label": "Place in the episode",
      "aria-valuemin": 0,
      "aria-valuemax": Math.floor(duration),
      onclick,
      onkeydown,
    },
    chapters,
    h(".wave-lane", marks, wave),
    stories,
    scores,
    ruler,
    head,
  );
  const frame = h(".lanes-frame", { tabindex: -1 }, lanes);

  function onclick(event) {
    const { left, width } = lanes.getBoundingClientRect();
    const clip = placed(draft.clips)[event.target.dataset.clip];
    go(clip?.start ?? ((event.clientX - left) / width) * duration);
  }

  function onkeydown(event) {
    if (event.key === " ") button.click();
    else if (event.key in KEY_SECONDS) go((positionIn(source.src) ?? 0) + KEY_SECONDS[event.key]);
    else return;
    event.preventDefault();
  }

  function go(wanted) {
    const seconds = Math.max(0, Math.min(wanted, duration - 1));
    play(source, seconds);
    seek(seconds);
  }

  function draw() {
    const count = Math.floor((width * zoom) / BAR_PIXELS);
    if (!count) return;
    fill(
      chapters,
      analysis.chapters.map((chapter) =>
        Object.assign(over("div", chapter, h("span", chapter.title)), { title: chapter.title }),
      ),
    );
    fill(
      stories,
      analysis.stories.map((story) => over("i", story)),
    );
    const [chosen, ads] = [placed(draft.clips), analysis.ads].map((spans) =>
      highest(spans, () => 1, duration, count),
    );
    fill(
      wave,
      drawBars(
        loudness(levels, count),
        (bar) => (chosen[bar] ? "accent" : ads[bar] ? "tone-3" : "tone-4"),
        true,
      ),
    );
    const full = fullScale(sentences.map((sentence) => sentence.scores[score]));
    fill(
      scores,
      drawBars(
        highest(sentences, (sentence) => sentence.scores[score] / full, duration, count),
        () => "tone-1",
      ),
    );
    fill(
      marks,
      analysis.ads.map((ad) => over("i.tone-3", ad)),
      placed(draft.runnersUp).map((clip) => over("i.runner-up", clip)),
      placed(draft.clips).map((clip, index) =>
        over("i.accent", clip, h("b.number", { "data-clip": index }, index + 1)),
      ),
    );
    const step =
      TICK_SECONDS.find((seconds) => (seconds / duration) * width * zoom >= TICK_PIXELS) ??
      duration;
    const ticks = Array.from(
      { length: Math.round(duration / step - 0.1) },
      (_, index) => index * step,
    );
    fill(
      ruler,
      ticks.map((seconds) => h("time", { style: { left: share(seconds) } }, clock(seconds))),
    );
  }

  /** Keeps the playhead in the middle, or else whatever was there. */
  function zoomBy(factor) {
    const position = positionIn(source.src);
    const middle =
      position === null ? (frame.scrollLeft + width / 2) / (width * zoom) : position / duration;
    zoom = Math.max(1, Math.min(zoom * factor, MAX_ZOOM));
    lanes.style.width = `${zoom * 100}%`;
    frame.scrollLeft = middle * width * zoom - width / 2;
    draw();
  }

  let wasAt = 0;
  function follow() {
    const seconds = positionIn(source.src);
    head.hidden = seconds === null;
    head.style.left = share(Math.min(seconds, duration));
    time.textContent = `${clock(seconds)} / ${clock(duration)}`;
    Object.assign(lanes, { ariaValueNow: Math.floor(seconds), ariaValueText: clock(seconds) });
    // Someone who has scrolled away from the playhead is left where they are.
    const inSight = (at) =>
      Math.abs((at / duration) * width * zoom - frame.scrollLeft - width / 2) <= width / 2;
    if (zoom > 1 && isPlaying(source) && inSight(wasAt) && !inSight(seconds))
      frame.scrollLeft = (seconds / duration) * width * zoom - width / 4;
    wasAt = seconds;
  }

  function onchange(event) {
    score = event.target.value;
    draw();
  }

  const resized = new ResizeObserver(([{ contentRect }]) => {
    if (width !== (width = contentRect.width)) requestAnimationFrame(draw);
  });
  resized.observe(frame);
  signal.addEventListener("abort", () => resized.disconnect());
  draft.addEventListener("change", draw);
  events.addEventListener("corrected", draw);
  player.addEventListener("change", follow, { signal });
  follow();

  const button = playButton(source, "the episode");
  const element = h(
    "section.card.timeline",
    { "aria-label": "Timeline" },
    h(
      "header",
      h(".joined", button, h("h2", "Episode"), time),
      h(
        ".actions",
        iconButton("minus", "Zoom out", () => zoomBy(1 / 2)),
        iconButton("plus", "Zoom in", () => zoomBy(2)),
      ),
    ),
    frame,
    h(
      ".chart-foot",
      legend(MARKS),
      h("label.legend.score-choice.tone-1", h("i"), "Score", select({ onchange }, SCORES, score)),
    ),
  );
  element.showLevels = (found) => {
    levels = found;
    draw();
  };
  return element;
}
