// A clip as a person sees it: a range of words, of which some may be struck.
//
// `{key, first, stop, struck, cuts, joined, pinned, reason}`. `cuts` has the times that are fixed,
// by names such as "in12" and "out20". To the API, each run of kept words is a clip of its own.

import { numbers } from "./words.js";

export const SAME_SECONDS = 0.005; // The API takes a time this near to a word's for the word.
const MOST_STRUCK = 40; // Joined runs that lie further apart are shown as two clips.

export const newClip = ([first, stop], more) => ({
  key: Math.random().toString(36).slice(2),
  first,
  stop,
  struck: [],
  cuts: {},
  joined: false,
  pinned: false,
  reason: "Your pick.",
  ...more,
});

export const kept = ({ first, stop, struck }) =>
  numbers([first, stop]).filter((number) => !struck.includes(number));

/** The clip with just these words kept, in rising order, or null if there are none. */
export function keeping(clip, wanted) {
  if (!wanted.length) return null;
  const [first, stop, has] = [wanted[0], wanted.at(-1) + 1, new Set(wanted)];
  return { ...clip, first, stop, struck: numbers([first, stop]).filter((n) => !has.has(n)) };
}

export const including = (clip, range) =>
  keeping(
    clip,
    [...new Set([...kept(clip), ...numbers(range)])].sort((a, b) => a - b),
  );

export const excluding = (clip, [first, stop]) =>
  keeping(
    clip,
    kept(clip).filter((number) => number < first || number >= stop),
  );

/** The clip from and to other words, be it longer or shorter. */
export const between = (clip, range) =>
  keeping(
    clip,
    numbers(range).filter((n) => n === range[0] || n === range[1] - 1 || !clip.struck.includes(n)),
  );

/** As the API takes them. `found` has the cuts that it found for edges that are not fixed. */
export function pieces(clip, found = {}) {
  const runs = [];
  for (const number of kept(clip))
    if (runs.at(-1)?.[1] === number) runs.at(-1)[1] += 1;
    else runs.push([number, number + 1]);
  const cut = (name) => clip.cuts[name] ?? found[name];
  return runs.map((words, index) => ({
    words,
    start: cut(`in${words[0]}`),
    end: cut(`out${words[1]}`),
    joined: index > 0 || clip.joined,
  }));
}

/** From the API's clips. */
export function gathered(listed, words) {
  const clips = [];
  for (const { words: range, start, end, joined, reason } of listed) {
    const own = words.times(range);
    const cuts = {
      ...(Math.abs(start - own.start) > SAME_SECONDS && { [`in${range[0]}`]: start }),
      ...(Math.abs(end - own.end) > SAME_SECONDS && { [`out${range[1]}`]: end }),
    };
    const last = clips.at(-1);
    if (joined && range[0] > last?.stop && range[0] - last.stop <= MOST_STRUCK)
      clips.push({ ...including(clips.pop(), range), cuts: { ...last.cuts, ...cuts } });
    else clips.push(newClip(range, { cuts, joined, reason }));
  }
  return clips;
}
