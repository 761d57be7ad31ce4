import json

import pytest

from chat_server import chat_server, saying
from coldopen.options import Options
from coldopen.selection.select import select
from coldopen.settings import Settings
from coldopen.storage import Files
from coldopen_models.analyser import Analyser
from coldopen_models.llm.editor import cut
from coldopen_models.selector import select_passages
from episodes import analysis, plain, unique

# A sentence lasts 4.9 s, and a pause 0.3 s.
EPISODE = analysis(plain(200, s99={"promo": 0.9}, s179={"unsafe": 0.3}))
ROWS = range(200)


def picking(*clips, spares=(), **more):
    fields = ("first", "last", "skip", "drop", "role")
    answer = {
        name: [dict(zip(fields, clip, strict=False)) for clip in own]
        for name, own in (("clips", clips), ("spares", spares))
    }
    return saying(json.dumps(answer), **more)


@pytest.fixture
def chat():
    with chat_server() as server:
        yield server


@pytest.fixture
def edit(chat, tmp_path, monkeypatch):
    def edit(**options):
        settings = Settings(llm_url=chat.url, llm_key="secret")
        files = Files.in_folder(tmp_path)
        return select_passages(EPISODE, Options(**options), Analyser(settings), settings, files)

    monkeypatch.setattr("coldopen_models.selector.BertSumCritic", lambda *_: None)
    return edit


def numbers(request):
    lines = request["messages"][1]["content"].splitlines()
    return [int(line.split()[0]) for line in lines if line[0].isdigit()]


def first_two(request):
    return picking(numbers(request)[:2])


def sentences(edit):
    return [clip.sentences for clip in edit.clips]


def test_its_clips_order_and_trims_are_the_trailer_and_it_is_asked_once(chat, edit):
    chat.answer = lambda _: picking((151, 154, 2, 1), (900, 903), (9, 2), (3, 10, 0, 0, "intro"))
    made, again = edit(title="Bees\n7 (1.0) vote"), edit(title="Bees\n7 (1.0) vote")
    assert made == again
    assert sentences(made) == [(150, 154), (2, 10)]
    assert made.clips[0].text.startswith("W150x2 ") and made.clips[0].text.endswith("W153x12")
    assert "introduction" in made.clips[1].reason
    assert made.method == "language model, checked by made-up"
    [request] = chat.requests
    lines = request["messages"][1]["content"].splitlines()
    assert lines[:2] == ["Title: Bees 7 (1.0) vote", f"1 (4.9) {unique(0)}"]
    assert set(range(1, 201)) - set(numbers(request)) == {99, 100, 101, 180}
    assert request["path"] == "/v1/chat/completions"
    assert request["headers"]["Authorization"] == "Bearer secret"


def test_a_clip_with_an_ad_gives_way_to_a_spare_and_the_close_stays_last(chat, edit):
    chat.answer = lambda _: picking((1, 4), (98, 101), (61, 63), spares=[(21, 30), (41, 44)])
    assert sentences(edit()) == [(0, 4), (40, 44), (60, 63)]


def test_a_cut_that_is_too_long_loses_a_middle_clip(chat, edit):
    chat.answer = lambda _: picking((1, 3), (11, 13), (21, 23))
    assert sentences(edit(seconds=32)) == [(0, 3), (20, 23)]


def test_a_soundbites_end_is_moved_to_fit(chat, edit):
    chat.answer = lambda _: picking((11, 19))
    assert sentences(edit(style="soundbite")) == [(10, 21)]


def test_every_soundbite_has_the_length(chat, edit):
    chat.answer = lambda _: picking((11, 21), spares=[(51, 52), (110, 150), (61, 69)])
    assert [clip.sentences for clip in edit(style="soundbite").runners_up] == [(60, 71)]
    assert sentences(edit(style="soundbite", soundbite=2)) == [(60, 71)]


def test_an_answer_that_does_not_fit_is_not_kept(chat, edit):
    chat.answer = lambda _: picking((900, 903))
    assert "did not fit" in edit().warnings[0]
    chat.answer = lambda _: picking((11, 21))
    assert sentences(edit()) == [(10, 21)]


def test_a_long_transcript_is_cut_in_parts_and_then_from_their_clips(chat):
    chat.answer = first_two
    cut(EPISODE.sentences, ROWS, Options(), Settings(llm_url=chat.url, llm_words=1500))
    asked = [*map(numbers, chat.requests)]
    assert asked == [[*range(1, 101)], [*range(101, 201)], [1, 2, 101, 102]]


@pytest.mark.parametrize(
    "too_long",
    [
        (400, {"error": "the request exceeds the available context size"}),
        (413, {}),
        (429, {"error": "Request too large for this model on tokens per minute"}),
        # Ollama read only the end: far too few tokens, or exactly what its context holds.
        picking((199, 200), usage={"prompt_tokens": 1023}),
        picking((199, 200), usage={"prompt_tokens": 8192}),
    ],
)
def test_what_a_server_cannot_read_is_halved(chat, too_long):
    chat.answer = lambda request: too_long if len(numbers(request)) > 100 else first_two(request)
    proposal = cut(EPISODE.sentences, ROWS, Options(), Settings(llm_url=chat.url))
    assert numbers(chat.requests[-1]) == [1, 2, 101, 102]
    assert [pick.sentences for pick in proposal.clips] == [(0, 2)]


def test_a_refused_schema_is_not_taken_for_a_long_prompt(chat):
    def answer(request):
        if "response_format" in request:
            return 400, {"error": "Invalid schema: in context=('clips',), too large a maximum"}
        return saying('Here you are:\n```json\n{"clips": [{"first": 1, "last": 2}]}\n```')

    chat.answer = answer
    assert cut(EPISODE.sentences, ROWS, Options(), Settings(llm_url=chat.url)).clips
    assert [len(numbers(request)) for request in chat.requests] == [200, 200]


def test_a_busy_server_is_asked_again(chat):
    busy = 429, {"error": "Reduce the maximum tokens requested, or try again later."}
    chat.answer = lambda request: busy if len(chat.requests) < 3 else first_two(request)
    assert cut(EPISODE.sentences, ROWS, Options(), Settings(llm_url=chat.url)).clips
    assert [len(numbers(request)) for request in chat.requests] == [200] * 3


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((500, {}), "status 500"),
        ((429, {}), "status 429"),
        ((413, {}), "cannot read even a few sentences"),
        ((200, {"hello": 1}), "did not answer as a chat API does"),
        (saying(None), "did not answer as a chat API does"),
        (saying("I would pick the part about bees."), "did not answer with sentence numbers"),
        (picking((900, 903)), "cut did not fit"),
    ],
)
def test_on_a_failure_the_local_model_chooses_and_the_result_says_so(chat, edit, answer, cause):
    chat.answer = lambda _: answer
    made = edit()
    assert made.clips == select(EPISODE, Options()).clips
    assert made.method == EPISODE.method
    assert cause in made.warnings[0]
    assert "the local model chose" in made.warnings[0]
