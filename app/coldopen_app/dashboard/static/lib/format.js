// Numbers, times and the API's codes, in words.

const whole = new Intl.NumberFormat(undefined, { maximumFractionDigits: 0 });
const fine = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 });
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const relative = new Intl.RelativeTimeFormat("en");
const two = (value) => String(value).padStart(2, "0");

export const number = (value) => (Math.abs(value) < 100 ? fine : whole).format(value);
export const count = (value, one, many = `${one}s`) =>
  `${number(value)} ${value === 1 ? one : many}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const date = (moment) => dates.format(new Date(moment));
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** 4:05, or 1:04:05. */
export function clock(seconds) {
  const total = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(total / 3600), Math.floor(total / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(total % 60)}`;
}

/** 4:05.27. */
export function exactClock(seconds) {
  const hundredths = Math.round(seconds * 100);
  return `${clock(hundredths / 100)}.${two(hundredths % 100)}`;
}

export function parseClock(text) {
  const parts = text.trim().replace(",", ".");
  if (!/^(\d+:){0,2}\d+(\.\d*)?$/.test(parts))
    throw new Error("Give a time such as 12:05 or 1:02:30.");
  return parts.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0);
}

/** 42 s, 18 min, 3.5 h or 12 days. */
export function span(seconds) {
  if (seconds < 100) return `${Math.round(seconds)} s`;
  if (seconds < 6000) return `${Math.round(seconds / 60)} min`;
  return seconds < 72 * 3600 ? `${number(seconds / 3600)} h` : `${number(seconds / 86400)} days`;
}

export function ago(moment) {
  const minutes = Math.floor((Date.now() - new Date(moment)) / 60000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return relative.format(-minutes, "minute");
  return minutes < 24 * 60 ? relative.format(-Math.floor(minutes / 60), "hour") : date(moment);
}

export function language(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code);
  } catch {
    return code;
  }
}

// Whisper's languages, as it spells them.
export const LANGUAGES = `af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo
  fr gl gu ha haw he hi hr ht hu hy id is it ja jw ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr
  ms mt my ne nl nn no oc pa pl ps pt ro ru sa sd si sk sl sn so sq sr su sv sw ta te tg th tk tl tr
  tt uk ur uz vi yi yo yue zh`.split(/\s+/);

export const titleOf = (episode) =>
  episode.title || episode.filename || episode.external_id || "Untitled episode";

export const STAGES = {
  download: "Downloading",
  transcribe: "Transcribing",
  analyze: "Analysing",
  select: "Choosing clips",
  render: "Rendering",
};

export const STYLES = {
  trailer: "Trailer: the subject, then the best moments",
  highlights: "Highlights: the best moments alone",
  intro: "Intro: a summary from the opening",
  soundbite: "Soundbite: one continuous passage",
};

const CAUSES = {
  bad_input: "Unreadable file",
  wrong_transcript: "Transcript does not fit",
  wrong_language: "Language not available",
  no_speech: "No speech",
  too_large: "Too large",
  download_refused: "Download refused",
  download_failed: "Download failed",
  engine_failed: "Engine failed",
  worker_lost: "Worker lost",
  source_gone: "Audio missing",
};

export const cause = (code) => CAUSES[code] ?? capital(code.replaceAll("_", " "));
