// The transcript, a sentence a row, in which words are found, heard and chosen.

import { fill, h } from "../lib/dom.js";
import { clock, count, percent } from "../lib/format.js";
import { isPlaying, pause, play, player, positionIn } from "../lib/player.js";
import { searchBox } from "../parts/controls.js";
import { picker } from "./picker.js";
import { selectionBar, wordActions } from "./selection.js";
import { fullScale } from "./waveform.js";
import { numbers } from "./words.js";

// The browser lays out only the blocks in sight, yet its own search still finds the rest.
// Only those blocks get an element for each word, of which a long episode has 40,000.
const BLOCK = 40;
const KEY_ROWS = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -1e9, End: 1e9 };

/** `search` is its search box, and `reveal(range)` scrolls to those words. */
export function transcript(episode) {
  const { analysis, draft, words, source, editable, audible, events, signal } = episode;
  const actions = wordActions(episode);
  const rangeOf = (index) => words.ofSentences([index, index + 1]);
  const strongest = fullScale(analysis.sentences.map(({ scores }) => scores.hook));

  const rows = analysis.sentences.map(({ start, scores }, index) => {
    const box = h("input", {
      type: "checkbox",
      tabindex: -1,
      "aria-labelledby": `said-${index}`,
      disabled: !editable,
    });
    const text = h("p", { id: `said-${index}`, dir: "auto" }, words.said(rangeOf(index)));
    const strength = h("i.strength", {
      title: `Strong moment: ${percent(scores.hook)}`,
      style: { backgroundSize: percent(scores.hook / strongest) },
    });
    const time = h("time", { title: audible && "Play from here" }, clock(start));
    const row = h(".sentence", { "data-index": index }, h("label", box), time, text, strength);
    return Object.assign(row, { box, text });
  });
  const blocks = numbers([0, Math.ceil(rows.length / BLOCK)]).map((block) =>
    h(".block", rows.slice(block * BLOCK, (block + 1) * BLOCK)),
  );
  const list = h(
    ".sentences",
    { role: "group", "aria-label": "Sentences", lang: analysis.language, tabindex: 0, onclick },
    blocks,
  );
  const found = h("p.found.muted", { role: "status" });
  const spelled = new Set(); // The rows that have an element for each word.
  let [shown, matches, cursor, current, lastTicked] = [[...rows.keys()], new Set(), 0, null, null];

  function paintRow(index) {
    const [{ box, text }, own] = [rows[index], numbers(rangeOf(index))];
    const used = own.filter((number) => draft.used.has(number)).length;
    Object.assign(box, { checked: used === own.length, indeterminate: used && used < own.length });
    own.forEach((number, place) => {
      const { classList } = text.children[place];
      classList.toggle("used", draft.used.has(number));
      classList.toggle("match", matches.has(number));
    });
  }

  function spell(indices) {
    for (const index of indices.filter((each) => !spelled.has(each) && !rows[each].hidden)) {
      fill(rows[index].text, words.spans(rangeOf(index)));
      spelled.add(index);
      paintRow(index);
    }
    picked.paint();
  }

  const rowsOf = (block) => numbers([block * BLOCK, Math.min((block + 1) * BLOCK, rows.length)]);
  const nearing = new IntersectionObserver(
    (entries) =>
      spell(
        entries.flatMap((each) => (each.isIntersecting ? rowsOf(blocks.indexOf(each.target)) : [])),
      ),
    { root: list, rootMargin: "600px" },
  );
  function watch() {
    nearing.disconnect();
    for (const block of blocks) nearing.observe(block);
  }
  signal.addEventListener("abort", () => nearing.disconnect());

  function paint() {
    spelled.forEach(paintRow);
    bar.show(picked.range());
  }

  /** The text, the chapters and the ads, which a correction may have changed. */
  function annotate() {
    for (const heading of list.querySelectorAll("h3")) heading.remove();
    for (const { sentences, title } of analysis.chapters)
      rows[sentences[0]]?.before(h("h3", { dir: "auto" }, title));
    const ads = new Set(analysis.ads.flatMap(({ sentences }) => numbers(sentences)));
    const stale = [];
    rows.forEach((row, index) => {
      row.classList.toggle("ad", ads.has(index));
      const said = words.said(rangeOf(index));
      if (row.text.textContent.trim() === said) return;
      row.text.textContent = said;
      if (spelled.delete(index)) stale.push(index);
    });
    spell(stale);
    paint();
  }

  function onclick({ target, shiftKey }) {
    const index = Number(target.closest(".sentence")?.dataset.index);
    if (target.matches("input")) {
      const from = shiftKey && shown.length === rows.length ? (lastTicked ?? index) : index;
      const range = [Math.min(from, index), Math.max(from, index) + 1];
      actions.include(words.ofSentences(range), target.checked, false);
      lastTicked = cursor = index;
      list.focus({ preventScroll: true });
    } else if (target.matches("time") && audible) {
      if (current === index && isPlaying(source)) pause();
      else play(source, analysis.sentences[index].start);
    }
  }

  function bringIntoView(number) {
    spell(rowsOf(Math.floor((cursor = words.sentenceOf(number)) / BLOCK)));
    rows[cursor].scrollIntoView({ block: "nearest" });
  }

  const moving = (step) => (range, event) => {
    const place = shown.indexOf(cursor) + (range || Math.abs(step) > 1 ? step : 0);
    const index = shown[Math.max(0, Math.min(place, shown.length - 1))];
    if (index === undefined) return;
    const [[first, stop], { anchor }] = [rangeOf(index), picked.ends()];
    if (event.shiftKey && range) picked.select(anchor, anchor <= first ? stop - 1 : first);
    else picked.select(first, stop - 1);
    bringIntoView(first);
  };
  const onSelection = (action) => (range) => action(range ?? rangeOf(cursor));
  const picked = picker(list, {
    words,
    signal,
    bounds: () => [0, words.length],
    reveal: bringIntoView,
    changed(range) {
      if (range) cursor = words.sentenceOf(picked.ends().head);
      bar.show(range);
    },
    keys: {
      ...Object.fromEntries(Object.entries(KEY_ROWS).map(([key, step]) => [key, moving(step)])),
      start: () => rangeOf(cursor)[0],
      Enter: onSelection((range) => actions.include(range)),
      " ": onSelection(actions.listen),
      c: onSelection(actions.correct),
      Escape: pause,
    },
  });
  const bar = selectionBar(episode, actions, () => {
    picked.clear();
    list.focus({ preventScroll: true });
  });

  function scrollTo(index) {
    const offset = () => rows[index].getBoundingClientRect().top - list.getBoundingClientRect().top;
    const align = () => (list.scrollTop += offset() - list.clientHeight / 4);
    align();
    // The blocks that have come into sight take their real heights a frame later.
    requestAnimationFrame(() => requestAnimationFrame(align));
  }

  function inSight(index) {
    const [row, frame] = [rows[index].getBoundingClientRect(), list.getBoundingClientRect()];
    return row.height > 0 && row.top >= frame.top && row.bottom <= frame.bottom;
  }

  function follow() {
    const seconds = positionIn(source.src);
    const [before, now] = [current, seconds === null ? null : words.sentenceOf(words.at(seconds))];
    if (before === (current = now)) return;
    if (before !== null) rows[before].ariaCurrent = null;
    if (now === null) return;
    rows[now].ariaCurrent = "true";
    // Someone who has scrolled away to read is left where they are.
    if (before === now - 1 && !rows[now].hidden && inSight(before) && !inSight(now)) scrollTo(now);
  }

  function filter(phrase) {
    const ranges = words.find(phrase);
    const holding = new Set(ranges.flatMap((range) => numbers(words.sentencesOf(range))));
    matches = new Set(ranges.flatMap(numbers));
    rows.forEach((row, index) => (row.hidden = Boolean(phrase) && !holding.has(index)));
    blocks.forEach((block, at) => (block.hidden = rowsOf(at).every((index) => rows[index].hidden)));
    shown = [...rows.keys()].filter((index) => !rows[index].hidden);
    list.classList.toggle("filtered", Boolean(phrase));
    found.textContent = phrase && count(ranges.length, "match", "matches");
    paint();
    watch();
    if (!phrase) return scrollTo(cursor);
    picked.clear();
    list.scrollTop = 0;
    cursor = shown[0] ?? cursor;
  }

  const search = searchBox("Find in the transcript", "", filter);
  draft.addEventListener("change", paint);
  events.addEventListener("corrected", annotate);
  player.addEventListener("change", follow, { signal });
  annotate();
  watch();

  return Object.assign(h(".transcript", found, list, bar, picked.spoken), {
    search,
    reveal([first, stop], select) {
      cursor = words.sentenceOf(first);
      search.querySelector("input").value = "";
      if (shown.length < rows.length) filter("");
      else scrollTo(cursor);
      if (!select) return;
      list.focus({ preventScroll: true });
      picked.select(stop - 1, first);
    },
  });
}
