// Putting right a word, a chapter, an ad or the title.

import { call, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { exactClock, parseClock } from "../lib/format.js";
import { button, field, formDialog } from "../parts/controls.js";
import { toast } from "../parts/messages.js";

const EVERYWHERE = "Captions and downloads follow, and so does every remake.";

export function holdsAd({ analysis, words }, range) {
  const [first, stop] = words.sentencesOf(range);
  return analysis.ads.some(({ sentences }) => sentences[0] < stop && first < sentences[1]);
}

async function correct({ path, analysis, words, events, refresh }, json) {
  await call("PATCH", `${path}/corrections`, { json });
  const announce = () => events.dispatchEvent(new Event("corrected"));
  async function reread() {
    const found = await get(`${path}/analysis`);
    if (found.id === analysis.id) Object.assign(analysis, found);
    announce();
  }
  if (json.words) {
    const found = await get(`${path}/words`);
    if (found.analysis === analysis.id) words.take(found);
    announce();
    // Chapters' titles may hold the word too, and take a long episode a second to find.
    reread().catch((error) => toast(error.message, "bad"));
  } else await reread();
  refresh();
}

const textInput = (name, value, more) =>
  h("input", { name, value, dir: "auto", maxlength: 500, autofocus: true, ...more });
const timeField = (label, name, seconds) =>
  field(label, h("input", { name, value: exactClock(seconds), required: true }));

export function correctWords(episode, range) {
  const { words } = episode;
  const input = textInput("text", words.said(range), { maxlength: 1000 });
  queueMicrotask(() => input.select());
  return formDialog(
    "Correct the words",
    ({ text }) => correct(episode, { words: [{ ...words.times(range), text }] }),
    field("What is said", input, `The sound stays as it is. ${EVERYWHERE}`),
  );
}

export const correctTitle = (path, title, refresh) =>
  formDialog(
    "Correct the title",
    (json) => call("PATCH", path, { json }).then(refresh),
    field("Title", textInput("title", title, { required: true }), EVERYWHERE),
  );

/** Of an existing chapter, or of `{start}` for a new one. */
export function correctChapter(episode, chapter) {
  const others = episode.analysis.chapters.filter((each) => each.start !== chapter.start);
  const save = (...more) =>
    correct(episode, {
      chapters: [...others, ...more].map(({ start, title }) => ({ start, title })),
    });
  return formDialog(
    chapter.title ? "Correct the chapter" : "Start a chapter",
    ({ title, start }) => save({ title, start: parseClock(start) }),
    [
      field("Title", textInput("title", chapter.title, { required: true })),
      timeField("Starts at", "start", chapter.start),
    ],
    (close) => chapter.title && others.length > 0 && button("Remove it", () => save().then(close)),
  );
}

const saveAds = (episode, ads) =>
  correct(episode, { ads: ads.map(({ start, end }) => ({ start, end })) });

export function correctAd(episode, ad) {
  const others = episode.analysis.ads.filter((each) => each.start !== ad.start);
  return formDialog(
    "Correct the ad",
    ({ start, end }) =>
      saveAds(episode, [...others, { start: parseClock(start), end: parseClock(end) }]),
    [
      h(".pair", timeField("Starts at", "start", ad.start), timeField("Ends at", "end", ad.end)),
      h(
        "small.muted",
        "An ad is made of whole sentences. You can also mark them in the transcript.",
      ),
    ],
    (close) => button("It is no ad", () => saveAds(episode, others).then(close)),
  );
}

/** Makes the sentences that hold these words an ad, or no ad. */
export function markAd(episode, range, isAd) {
  const { analysis, words } = episode;
  const [first, stop] = words.sentencesOf(range);
  const rest = analysis.ads.flatMap(({ sentences: [from, to] }) => [
    [from, Math.min(to, first)],
    [Math.max(from, stop), to],
  ]);
  const ads = [...rest, ...(isAd ? [[first, stop]] : [])].filter(([from, to]) => from < to);
  return saveAds(
    episode,
    ads.map((rows) => words.times(words.ofSentences(rows))),
  );
}
