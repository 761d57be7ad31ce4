// Parts of the episode's sound as samples, and samples as something to play.

import { bytes } from "../lib/api.js";

export const RATE = 22050; // As the API's `audio.wav` has them: mono, in 16 bits.
const HEADER_BYTES = 44;
const KEPT_SECONDS = 900;

/** `read(from, to)` resolves to the samples. Each second is fetched once. */
export function samplesOf(address, duration, signal) {
  const seconds = new Map();

  function fetchRun(first, stop) {
    const [from, to] = [first, stop].map((second) => HEADER_BYTES + 2 * RATE * second);
    const run = bytes(address, from, to, signal).then((buffer) => new Int16Array(buffer));
    for (let second = first; second < stop; second += 1) {
      const at = (second - first) * RATE;
      const part = run.then((samples) => samples.subarray(at, at + RATE));
      part.catch(() => seconds.delete(second));
      seconds.set(second, part);
    }
  }

  return async function read(from, to) {
    if (seconds.size > KEPT_SECONDS) seconds.clear();
    const [first, stop] = [Math.max(Math.floor(from), 0), Math.ceil(Math.min(to, duration - 0.01))];
    const parts = [];
    for (let second = first; second < stop; second += 1) {
      let missing = second;
      while (missing < stop && !seconds.has(missing)) missing += 1;
      if (missing > second) fetchRun(second, missing);
      parts.push(seconds.get(second));
    }
    const samples = new Int16Array(Math.max(Math.round((to - from) * RATE), 0));
    (await Promise.all(parts)).forEach((part, index) => {
      const at = Math.round((first + index - from) * RATE);
      const within = part.subarray(Math.max(-at, 0), Math.max(samples.length - at, 0));
      if (within.length) samples.set(within, Math.max(at, 0));
    });
    return samples;
  };
}

/** The address of a WAV file of these arrays of samples. The caller revokes it. */
export function wavAddress(parts) {
  const size = parts.reduce((total, part) => total + part.byteLength, 0);
  const word = (...values) => new Uint32Array(values);
  const format = [
    word(16),
    new Uint16Array([1, 1]),
    word(RATE, 2 * RATE),
    new Uint16Array([2, 16]),
  ];
  const header = ["RIFF", word(size + HEADER_BYTES - 8), "WAVEfmt ", ...format, "data", word(size)];
  return URL.createObjectURL(new Blob([...header, ...parts], { type: "audio/wav" }));
}
