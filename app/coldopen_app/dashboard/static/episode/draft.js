// The clips being worked on, saved or not, and the steps that led to them.

import { sum } from "../lib/format.js";
import { excluding, gathered, including, kept, newClip, pieces } from "./clip.js";
import { numbers } from "./words.js";

const STORED = "draft/";
const stored = (prefix) => Object.keys(sessionStorage).filter((key) => key.startsWith(prefix));
const sound = (clips) => JSON.stringify(clips.flatMap((clip) => pieces(clip)));

// A draft outlasts a reload and a visit to another page, but not its tab.
addEventListener("beforeunload", (event) => stored(STORED).length && event.preventDefault());

export const forgetDrafts = (...ids) =>
  stored(STORED + ids.join("/")).forEach((key) => sessionStorage.removeItem(key));

/** Fires "change". `edit` is the API's latest word, and `base` the version that the draft changes. */
export class Draft extends EventTarget {
  clips = [];
  found = {}; // Cuts that the API found, by their names.
  turnedDown = []; // Ranges that were removed, and that filling should not bring back.
  saving = false;
  #words;
  #key;
  #saved;
  #past = [];
  #future = [];
  #gesture;

  constructor(name, words, edit) {
    super();
    [this.#words, this.#key] = [words, STORED + name];
    const earlier = JSON.parse(sessionStorage.getItem(this.#key));
    this.rebase(edit, false);
    if (!earlier) return;
    // Another analysis numbers the words differently, but they are said at the same times.
    const byTime = ({ own, ...piece }) => ({
      ...piece,
      words: [words.at(own.start + 0.05), words.at(own.end - 0.05) + 1],
    });
    this.base = earlier.base;
    this.set(
      earlier.analysis === edit.analysis
        ? earlier.clips
        : gathered(earlier.timed.map(byTime), words),
    );
  }

  /** Takes the API's edit as what is saved. Changes that are kept still count from the old one. */
  rebase(edit, keepChanges = this.unsaved) {
    this.edit = edit;
    for (const clip of edit.clips) this.#words.respell(clip);
    const before = [...this.clips];
    this.#saved = gathered(edit.clips, this.#words).map((clip) => {
      const index = before.findIndex(({ first }) => first === clip.first);
      const [{ key, pinned }] = index < 0 ? [clip] : before.splice(index, 1);
      return { ...clip, key, pinned };
    });
    this.#show(keepChanges ? this.clips : this.#saved);
  }

  get unsaved() {
    return sound(this.clips) !== sound(this.#saved);
  }

  get overtaken() {
    return this.base !== this.edit.version;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  get pieces() {
    return this.clips.flatMap((clip) => pieces(clip, this.found));
  }

  /** What was suggested or saved, and is not wholly in the draft. */
  get runnersUp() {
    const offered = [...this.#saved, ...gathered(this.edit.runners_up, this.#words)];
    return offered.filter((clip) => !kept(clip).every((number) => this.used.has(number)));
  }

  /** The length as the API reckons it. */
  seconds(clips = this.clips) {
    const length = ({ words, joined }) => {
      const { start, end } = this.#words.times(words);
      return end - start + (joined ? 0 : this.edit.limits.clip_overhead_seconds);
    };
    return sum(clips.flatMap((clip) => pieces(clip)).map(length));
  }

  /** One step. Several in a row with the same `gesture` are undone together. */
  set(clips, gesture) {
    if (!gesture || gesture !== this.#gesture) this.#past.push(this.clips);
    [this.#future, this.#gesture] = [[], gesture];
    this.#show(clips.filter(Boolean));
  }

  /** `how(clip)` gives what takes its place, or null. */
  change(key, how, gesture) {
    const changed = (clip) => {
      const now = how(clip);
      if (!now) this.turnedDown.push([clip.first, clip.stop]);
      return now;
    };
    this.set(
      this.clips.map((clip) => (clip.key === key ? changed(clip) : clip)),
      gesture,
    );
  }

  move(key, place) {
    const moving = this.clips.find((clip) => clip.key === key);
    if (place < 0 || place >= this.clips.length || this.clips[place] === moving) return;
    const moved = this.clips.filter((clip) => clip !== moving).toSpliced(place, 0, moving);
    // A clip that has a new one before it needs a pause after that.
    const parted = (clip, index) => moved[index - 1] !== this.clips[this.clips.indexOf(clip) - 1];
    this.set(moved.map((clip, index) => (parted(clip, index) ? { ...clip, joined: false } : clip)));
  }

  /** Makes two clips of one, the second from this word on. */
  split(key, word) {
    const halves = (clip) => {
      const { cuts, struck, pinned, reason, first, stop } = clip;
      const second = newClip([first, stop], { cuts, struck, pinned, reason });
      return [excluding(clip, [word, stop]), excluding(second, [first, word])];
    };
    this.set(this.clips.flatMap((clip) => (clip.key === key ? halves(clip) : clip)));
  }

  /** Words next to a clip lengthen it. Others become the last clip, pinned. Returns its number. */
  add([first, stop]) {
    const { start, end } = this.#words;
    const flows = (at) => start[at] - end[at - 1] <= this.edit.limits.max_pause_seconds;
    const touches = (clip) =>
      (first < clip.stop || (first === clip.stop && flows(first))) &&
      (stop > clip.first || (stop === clip.first && flows(stop)));
    const index = this.clips.findIndex(touches);
    if (index < 0) {
      this.set([...this.clips, newClip([first, stop], { pinned: true })]);
      return this.clips.length;
    }
    // What other clips have of these words would be heard twice.
    this.set(
      this.clips.map((clip, at) => (at === index ? including : excluding)(clip, [first, stop])),
    );
    return index + 1;
  }

  remove(range) {
    this.set(this.clips.map((clip) => excluding(clip, range)));
  }

  holds = (range) => numbers(range).every((number) => this.used.has(number));

  discard() {
    this.set(this.#saved);
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  announce() {
    this.dispatchEvent(new Event("change"));
  }

  #step(from, to) {
    if (!from.length) return;
    to.push(this.clips);
    this.#gesture = null;
    this.#show(from.pop());
  }

  #show(clips) {
    this.clips = clips;
    this.used = new Set(clips.flatMap(kept));
    if (!this.unsaved) this.base = this.edit.version;
    this.#store();
    this.announce();
  }

  #store() {
    if (!this.unsaved) return sessionStorage.removeItem(this.#key);
    const timed = this.pieces.map((piece) => ({ ...piece, own: this.#words.times(piece.words) }));
    const { base, clips, edit } = this;
    sessionStorage.setItem(
      this.#key,
      JSON.stringify({ base, clips, timed, analysis: edit.analysis }),
    );
  }
}
