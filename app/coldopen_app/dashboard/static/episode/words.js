// The episode's words, by number. A range is [first, stop], with `stop` left out.

import { h } from "../lib/dom.js";

export const numbers = ([first, stop]) =>
  Array.from({ length: stop - first }, (_, step) => first + step);

/** How many of these rising values are at most `value`. */
export function rank(values, value) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Without case, accents, spaces or punctuation, on which no two transcribers agree. */
const bare = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

export class Words {
  #index;

  constructor(columns) {
    this.take(columns);
  }

  /** The API's `text`, `start`, `end`, and the first word of each of its `sentences`. */
  take(columns) {
    Object.assign(this, columns);
    this.#index = null;
  }

  /** A clip that was transcribed again shows what its captions say. */
  respell({ words: [first, stop], captions }) {
    if (captions.length !== stop - first) return;
    this.text.splice(first, captions.length, ...captions);
    this.#index = null;
  }

  get length() {
    return this.text.length;
  }

  said = (range) =>
    this.text
      .slice(...range)
      .join("")
      .trim();
  times = ([first, stop]) => ({ start: this.start[first], end: this.end[stop - 1] });
  middle = (number) => (this.start[number] + this.end[number]) / 2;
  at = (seconds) => Math.max(rank(this.start, seconds + 0.01) - 1, 0);
  sentenceOf = (number) => rank(this.sentences, number) - 1;
  ofSentences = ([first, stop]) => [this.sentences[first], this.sentences[stop]];
  sentencesOf = ([first, stop]) => [this.sentenceOf(first), this.sentenceOf(stop - 1) + 1];
  spans = (range) => numbers(range).map((n) => h("span", { "data-word": n }, this.text[n]));

  /** The ranges that hold a phrase, even across sentences. A match begins where a word does. */
  find(phrase) {
    if (!this.#index) {
      const spelled = this.text.map(bare);
      let length = 0;
      const starts = spelled.map((word) => (length += word.length) - word.length);
      this.#index = { whole: spelled.join(""), starts };
    }
    const [{ whole, starts }, wanted, found] = [this.#index, bare(phrase), []];
    for (let at = -1; wanted && (at = whole.indexOf(wanted, at + 1)) >= 0;) {
      const first = rank(starts, at) - 1;
      // A script without spaces has no beginnings to go by.
      if (starts[first] === at || !this.text[first].startsWith(" "))
        found.push([first, rank(starts, at + wanted.length - 1)]);
    }
    return found;
  }
}
