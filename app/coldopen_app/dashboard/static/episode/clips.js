// The trailer's clips, in playing order, with all that can be done to each.

import { fill, h, view } from "../lib/dom.js";
import { clock, span } from "../lib/format.js";
import { button, iconButton, playButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { badge, facts } from "../parts/panels.js";
import { between, excluding, including } from "./clip.js";
import { correctWords, holdsAd } from "./corrections.js";
import { offerRunnersUp } from "./offers.js";
import { picker } from "./picker.js";
import { reorderable } from "./reorder.js";
import { tune } from "./tuning.js";
import { numbers } from "./words.js";

/** The clip's words, which can be selected, and the tools for them. */
function wordsOf(episode, key, reveal, signal) {
  const { draft, words, editable, analysis } = episode;
  const clip = () => draft.clips.find((each) => each.key === key);
  const isStruck = (range) => numbers(range).every((number) => clip().struck.includes(number));
  const text = h("p.words", { dir: "auto", lang: analysis.language, role: "group", tabindex: 0 });

  const editing = (how) => (range) => {
    if (range && editable) draft.change(key, (old) => how(old, range));
  };
  const startHere = editing((old, [first]) => between(old, [first, old.stop]));
  const endHere = editing((old, [, stop]) => between(old, [old.first, stop]));
  const strike = editing((old, range) => (isStruck(range) ? including : excluding)(old, range));
  const split = (range) => range && editable && draft.split(key, range[0]);
  const correct = (range) => range && episode.correctable && correctWords(episode, range);

  const tools = view(".actions.word-tools", ({ range, struck }) => {
    const use = (action) => () => {
      text.focus({ preventScroll: true });
      picked.clear();
      action(range);
    };
    const tool = (label, action) => button(label, use(action), { kind: "small.quiet" });
    return (
      range && [
        editable && [
          tool("Start here", startHere),
          tool("End here", endHere),
          tool(struck ? "Restore" : "Strike", strike),
          tool("Split", split),
        ],
        episode.correctable && tool("Correct", correct),
        tool("Find", reveal),
      ]
    );
  });
  const picked = picker(text, {
    words,
    signal,
    bounds: () => [clip().first, clip().stop],
    changed(range) {
      tools.show({ range, struck: range && isStruck(range) });
      // Above the words, so that those after them can still be reached.
      const line = [...(text.querySelector(".picked")?.getClientRects() ?? [])].at(-1);
      if (line) tools.style.top = `${line.top - text.getBoundingClientRect().top}px`;
    },
    keys: { "[": startHere, "]": endHere, Delete: strike, Backspace: strike, s: split, c: correct },
  });
  const element = h(".clip-words", text, tools, picked.spoken);
  const leave = ({ target }) => picked.range() && !element.contains(target) && picked.clear();
  for (const name of ["focusin", "pointerdown"]) document.addEventListener(name, leave, { signal });

  let shown;
  element.show = (name) => {
    const { first, stop, struck } = clip();
    text.ariaLabel = `Words of ${name}`;
    if (shown === (shown = JSON.stringify([first, struck, words.text.slice(first, stop)]))) return;
    const spans = words.spans([first, stop]);
    for (const number of struck) spans[number - first].classList.add("struck");
    fill(text, spans);
    const { anchor, head } = picked.ends();
    picked.select(anchor, head);
  };
  return element;
}

function item(episode, key, reveal) {
  const { draft, words, editable, audible, preview } = episode;
  const life = new AbortController();
  const grip = h("button.grip", { type: "button", title: "Drag, or press ↑ or ↓" });
  const text = wordsOf(episode, key, reveal, AbortSignal.any([life.signal, episode.signal]));
  const change = (how) => () => draft.change(key, how);

  const head = view(".clip-head", ({ place, pinned, times, offers }) => {
    const name = `clip ${place + 1}`;
    return [
      h("span.facts", facts(...times)),
      audible && playButton(() => preview.track(key), name, "plain", preview.ready),
      editable && [
        iconButton("scissors", `Move the cuts of ${name}`, () => tune(episode, key)),
        iconButton(
          "pin",
          `Pin ${name}`,
          change((clip) => ({ ...clip, pinned: !pinned })),
          { "aria-pressed": String(pinned) },
        ),
        offers && iconButton("swap", `Swap ${name}`, () => void offerRunnersUp(episode, place)),
        iconButton(
          "close",
          `Remove ${name}`,
          change(() => null),
        ),
      ],
    ];
  });
  const foot = view("small.muted", ({ reason, ad }) => [
    ad && [badge("warn", "Holds an ad"), " "],
    reason,
  ]);
  const element = h("li.clip", grip, head, text, foot);
  if (editable) reorderable(element, grip, (place) => draft.move(key, place));
  else grip.disabled = true;

  return Object.assign(element, {
    end: () => life.abort(),
    show(clip, place, offers) {
      const { start } = words.times([clip.first, clip.stop]);
      const times = [clock(start), span(draft.seconds([clip]))];
      grip.ariaLabel = `Move clip ${place + 1} of ${draft.clips.length}`;
      fill(grip, editable && icon("grip"), h("b.number", place + 1));
      head.show({ place, pinned: clip.pinned, times, offers });
      text.show(`clip ${place + 1}`);
      foot.show({ reason: clip.reason, ad: holdsAd(episode, [clip.first, clip.stop]) });
      return element;
    },
  });
}

/** `reveal(range)` shows those words in the transcript. */
export function clips(episode, reveal) {
  const { draft, events } = episode;
  const list = h("ol.clips", { tabindex: -1 });
  let items = new Map();

  function draw() {
    const [before, focused] = [items, document.activeElement];
    const place = [...list.children].findIndex((child) => child.contains(focused));
    const offers = draft.runnersUp.length > 0;
    items = new Map(
      draft.clips.map(({ key }) => [key, before.get(key) ?? item(episode, key, reveal)]),
    );
    for (const [key, old] of before)
      if (!items.has(key)) {
        old.end();
        old.remove();
      }
    draft.clips.forEach((clip, index) => {
      const element = items.get(clip.key).show(clip, index, offers);
      if (list.children[index] !== element)
        list.insertBefore(element, list.children[index] ?? null);
    });
    if (place < 0 || list.contains(document.activeElement)) return;
    // Not on the next clip's Remove, where a key that is held down would take that one too.
    const heir = (list.children[place] ?? list.lastChild)?.firstChild ?? list;
    (focused.isConnected ? focused : heir).focus({ preventScroll: true });
  }

  draft.addEventListener("change", draw);
  events.addEventListener("corrected", draw);
  draw();
  return list;
}
