"""One short talk, as each tool exports it."""

import json

from coldopen.formats.transcript_reader import read_transcript

TALK = [
    (2, 5, "Ada", "Our bees didn't swarm in 2019."),
    (6, 8, "Ben Li", "Why not, do you think?"),
    (9, 12, "Ada", "The café’s roof was too cold."),
]
SPOKEN = " ".join(text for *_, text in TALK)
TT = '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:p="http://www.w3.org/ns/ttml#parameter" {}</tt>'


def rows(form, head="", tail=""):
    lines = (form.format(s=s, e=e, d=e - s, who=who, text=text) for s, e, who, text in TALK)
    return head + "".join(lines) + tail


def word_rows(start, end, text):
    step = (end - start) / len(text.split())
    return [(w, start + n * step, start + (n + 1) * step) for n, w in enumerate(text.split())]


WORDS = [(*word, who) for s, e, who, text in TALK for word in word_rows(s, e, text)]


def whisper(word, **more):
    segments = [
        {
            "start": s,
            "end": e,
            "text": f" {text}",
            "words": [word(*w) for w in word_rows(s, e, text)],
        }
        | dict.fromkeys(more, who)
        for s, e, who, text in TALK
    ]
    return json.dumps({"text": SPOKEN, "segments": segments, "language": "en"})


def highlighted(start, end, who, text):
    yield f"{start}.0 --> {start}.0\n[{who}]: {text}\n\n"
    for word, s, e in word_rows(start, end, text):
        if not word[0].isdigit():
            yield f"{s:.3f} --> {e:.3f}\n[{who}]: {text.replace(word, f'<u>{word}</u>', 1)}\n\n"


def spans(start, end, who, text, origin):
    inner = (
        f'<span begin="{s - origin:.2f}" end="{e - origin:.2f}">{word}</span>'
        for word, s, e in word_rows(start, end, text)
    )
    return f'<p begin="{start}s" end="{end}s" agent="{who}">{"".join(inner)}</p>'


WITH_SPEAKERS = {
    "srt": rows("00:00:{s:02},000 --> 00:00:{e:02},000\n{who}: {text}\n\n"),
    "vtt": rows("00:{s:02}.000 --> 00:{e:02}.000\n<v.loud {who}>{text}</v>\n\n", "WEBVTT\n\n"),
    "whisperx srt": rows("00:00:{s:02},000 --> 00:00:{e:02},000\n[{who}]: {text}\n\n"),
    "brackets": rows("00:00:{s:02},000 --> 00:00:{e:02},000\n[{who}] {text}\n\n"),
    "teams": rows("0:0:{s}.0 --> 0:0:{e}.0\n{who}\n{text}\n\n"),
    "premiere": rows("00;00;{s:02};00 - 00;00;{e:02};00\n{who}\n{text}\n\n"),
    "premiere csv": rows(
        '"{who}","00:00:{s:02}:00","00:00:{e:02}:00","{text}"\n',
        '"Speaker Name","Start Time","End Time","Text"\n',
    ),
    "otter": rows("{who}  0:{s:02}  \n{text}\n\n", tail="Transcribed by https://otter.ai"),
    "riverside": rows("{who} (00:{s:02}.000)\n{text}\n\n"),
    "rev": rows("{who} ({s:02}.0s): {text}\n"),
    "markdown": rows("**{who}:** [00:00:{s:02}] {text}\n\n"),
    "descript": rows("[00:00:{s:02}] **{who}:** {text}\n\n"),
    "word": rows("00:00:{s:02} {who}\n{text}\n"),
    "name above": rows("{who}:\n0:{s:02}\n{text}\n\n"),
    "bare name above": rows("{who}\n0:{s:02}\n{text}\n\n"),
    "teams document": rows(
        "{who}   0:{s:02}\n{text}\n\n",
        "Li, Ben started transcription\n",
        "Ada stopped transcription",
    ),
    "meet": rows(
        "### 00:00:{s:02}\n\n**{who}:** {text}\n\n",
        tail="### Transcription ended after 00:00:13\n\n"
        "*This editable transcript was computer generated and might contain errors.*",
    ),
    "html": rows("<cite>{who} :</cite><time>0:{s:02}</time><p>{text}</p>"),
    "page": rows(
        "<p><time>00:{s:02}</time> <b>{who}:</b> {text}",
        "<!DOCTYPE html><title>Bees</title><script>a<b</script><nav>Home</nav>",
    ),
    "ass": rows(
        "Dialogue: 0:00:{s:02}.00,0:00:{e:02}.00,{who},{{\\i1}}{text}{{a note}}\n" * 2,
        "[Script Info]\n[Events]\nFormat: Start, End, Name, Text\nComment: 0:00:00.00,,,No\n",
    ),
    "audacity": rows("{s},000000\t{e},000000\t[[{who}]]{text}\n\\\t100.0\t900.0\n"),
    "ttml": TT.format(
        rows(
            '<p begin="{s}0t" dur="{d}000ms" agent="{who}">{text}</p>',
            'p:tickRate="10"><body>',
            "</body>",
        )
    ),
    "no ends": json.dumps(
        {"segments": [{"speaker": who, "startTime": s, "body": text} for s, _, who, text in TALK]}
    ),
}
WITH_WORD_TIMES = {
    "highlights": "".join(cue for row in TALK for cue in highlighted(*row)),
    "ttml spans": TT.format(f"><body>{''.join(spans(*r, r[0]) for r in TALK)}</body>"),
    "apple": TT.format(f"><body>{''.join(spans(*r, 0) for r in TALK)}</body>"),
    "whisper": whisper(lambda w, s, e: {"word": f" {w}", "start": s, "end": e}),
    "whisperx": whisper(
        lambda w, s, e: {"word": w} | ({} if w[0].isdigit() else {"start": s, "end": e}), speaker=1
    ),
    "openai": json.dumps(
        {"text": SPOKEN, "words": [
            {"word": w.strip(".,?"), "start": s, "end": e} for w, s, e, _ in WORDS
        ]}
    ),
    "deepgram": json.dumps(
        {"results": {"channels": [{"alternatives": [{"words": [
            {"word": "x", "punctuated_word": w, "start": s, "end": e, "speaker": len(who) % 2}
            for w, s, e, who in WORDS
        ]}]}]}}
    ),
    "assemblyai": json.dumps(
        {"language_code": "en_us", "text": SPOKEN, "utterances": None, "words": [
            {"text": w, "start": round(s * 1000), "end": round(e * 1000), "speaker": who[0]}
            for w, s, e, who in WORDS
        ]}
    ),
    "tokens": "".join(
        f"[{s:.3f}s --> {s:.3f}s]   {w[:2]}\n[{s:.3f}s --> {e:.3f}s]  {w[2:]}\n" if w[2:]
        else f"[{s:.3f}s --> {e:.3f}s]   {w}\n"
        for w, s, e, _ in WORDS
    ),
}  # fmt: skip
OTHERS = {
    "frames": rows("00:00:{s:02}:00 --> 00:00:{e:02}:00\n{text}\n\n"),
    "resolve": rows("01:00:{s:02},000 --> 01:00:{e:02},000\n<b>{text}</b>\n\n"),
    "one line": rows("00:{s:02}.000 –> 00:{e:02}.000 {text}\n"),
    "sbv": rows("0:00:{s:02}.000,0:00:{e:02}.000\n{text}\n\n"),
    "console": rows("[00:{s:02}.000 --> 00:{e:02}.000]  {text}\n", "Detected language: English\n"),
    "whisperx console": rows("Transcript: [{s}.0 --> {e}.0]  {text}\n"),
    "premiere tracks": rows("00;00;{s:02};00 - 00;00;{e:02};00\nV2, 1\n{text}\n\n"),
    "lit ass": rows(
        "Dialogue: 0,0:00:{s:02}.00,0:00:{s:02}.50,,,0,0,0,,{{\\b1}}{text}\n"
        "Dialogue: 0,0:00:{s:02}.50,0:00:{e:02}.00,,,0,0,0,,{text}{{\\b1}}\n",
        "[Events]\n",
    ),
    "tsv": rows("{s}000\t{e}000\t{text}\n", "start\tend\ttext\n"),
    "spreadsheet": rows('{s}.000;{e}.000;"{text}";\n', "Bees;;;\n;;;\nStart;End;Text;\n"),
    "floats": rows('{s}000.0,{e}000.0,"{text}"\n', "start,end,text\n"),
    "colours": rows("[00:{s:02}.000 --> 00:{e:02}.000]  \x1b[38;5;71m{text}\x1b[0m\n"),
    "headed": rows("0:{s:02}\n{text}\n", "Keywords: bees, hives, roofs\n" * 5),
    "with a log": rows("[00:{s:02}.000 --> 00:{e:02}.000]   {text}\n", tail="whisper_print: 3 ms"),
    "spans": rows("<span>0:{s:02}</span> <span>{text}</span><br>"),
    "youtube": rows("0:{s:02}\n{text}\n"),
    "youtube page": rows("0:{s:02}{s} seconds{text}\n"),
    "one line each": rows("0:{s:02} {text}\n"),
    "inline": rows("[00:00:{s:02}] {text} "),
    "whisper.cpp": json.dumps(
        {
            "transcription": [
                {"offsets": {"from": s * 1000, "to": e * 1000}, "text": f" {t}"}
                for s, e, _, t in TALK
            ]
        }
    ),
}
FILES = WITH_SPEAKERS | WITH_WORD_TIMES | OTHERS


def read(text):
    return read_transcript(text.encode(), "en")


def turns(transcript):
    return [transcript.words[place] for place in (0, 6, 11)]


def cues(*texts):
    return "".join(f"{n}\n00:{n:02}.0 --> 00:{n + 1:02}.0\n{t}\n\n" for n, t in enumerate(texts, 1))
