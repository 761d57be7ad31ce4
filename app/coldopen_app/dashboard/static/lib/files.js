// The files that were dropped or chosen, as episodes with their transcripts.

// The more of the times a format keeps, the earlier it stands.
const TIMED = ["json", "vtt", "srt", "ttml", "dfxp", "ass", "ssa", "sbv"];
const TRANSCRIPTS = [...TIMED, "tsv", "csv", "xml", "html", "htm", "txt"];
// The endings of the containers that `coldopen.audio.containers` names.
const MEDIA = `3g2 3ga 3gp aac ac3 adts aif aifc aiff amr ape asf au avi caf eac3 ec3 f4a f4v flac flv
  loas m2a m2ts m4a m4b m4v mka mkv mov mp2 mp3 mp4 mpa mpeg mpg mpga mts oga ogg ogv opus qt rf64
  spx ts vob w64 wav wave weba webm wma wmv wv`.split(/\s+/);
// What hosts and downloaders save beside an episode, in a transcript's formats.
const OTHER_TEXT = /(^|[\W_])(chapters|info|meta(data)?|(show)?notes|peaks|waveform)($|[\W_])/;

const ending = ({ name }) => name.split(".").at(-1).toLowerCase();
const stem = ({ name, folder = "" }) => `${folder}/${name.replace(/\.\w+$/, "")}`.toLowerCase();

async function within(folder) {
  const [reader, files] = [folder.createReader(), []];
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries; (entries = await next()).length;)
    for (const entry of entries.filter(({ name }) => !name.startsWith(".")))
      if (entry.isDirectory) files.push(...(await within(entry)));
      // A folder also holds artwork and notes, which nobody meant to add.
      else if (MEDIA.includes(ending(entry)) || TIMED.includes(ending(entry))) {
        const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
        files.push(Object.assign(file, { folder: folder.fullPath }));
      }
  return files.sort((a, b) => stem(a).localeCompare(stem(b), undefined, { numeric: true }));
}

/** Of a drop, with what its folders hold. It must be called during the event. */
export async function dropped({ items }) {
  const found = [...items]
    .filter(({ kind }) => kind === "file")
    .map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? within(entry) : item.getAsFile();
    });
  return (await Promise.all(found)).flat();
}

/** A transcript goes with the episode that it is named after, as "12.en.vtt" is after "12.mp3". */
export function paired(files) {
  const rank = (file) => TRANSCRIPTS.indexOf(ending(file));
  const transcripts = files.filter((file) => rank(file) >= 0).sort((a, b) => rank(a) - rank(b));
  const episodes = files.filter((file) => rank(file) < 0).map((file) => ({ file }));
  const longestFirst = episodes.toSorted((a, b) => stem(b.file).length - stem(a.file).length);
  const strays = transcripts.filter((transcript) => {
    const name = stem(transcript);
    const names = ({ file }) =>
      name.startsWith(stem(file)) && /^($|[ ._-]+\D)/.test(name.slice(stem(file).length));
    const owner = longestFirst.find(names) ?? (files.length === 2 && episodes[0]);
    const added = owner && name.replace(stem(owner.file), "").split("/").at(-1);
    if (owner && !OTHER_TEXT.test(added)) owner.transcript ??= transcript;
    return !owner;
  });
  return { episodes, strays };
}
