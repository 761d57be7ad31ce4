import json

import pytest

from chat_server import chat_server, saying
from coldopen.settings import Settings
from coldopen.storage import Files
from coldopen.structure.chapters.outline import chapters
from coldopen.structure.chapters.written_titles import kept_titles, retitled, write_titles
from episodes import analysis, plain

EPISODE = analysis(plain(50, **{f"s{row}": {"promo": 0.99} for row in range(20, 28)}))
LOCAL = chapters(EPISODE)


def excerpts(request):
    return json.loads(request["messages"][-1]["content"])


def titling(request):
    return saying(json.dumps({n: f" Part\n{n}\0" for n in excerpts(request)}))


@pytest.fixture
def chat():
    with chat_server() as server:
        server.answer = titling
        yield server


@pytest.fixture
def write(chat, tmp_path):
    return lambda: write_titles(
        LOCAL, EPISODE, Settings(llm_url=chat.url), Files.in_folder(tmp_path)
    )


def test_the_model_titles_all_but_the_ads_and_is_asked_once(chat, write, tmp_path):
    found, warning = write()
    assert [chapter.title for chapter in found] == ["Part 1", LOCAL[1].title, "Part 2"]
    assert warning is None
    assert write() == (found, None)
    kept = kept_titles(Settings(llm_url=chat.url), Files.in_folder(tmp_path))
    assert retitled(LOCAL, EPISODE, kept) == found
    assert len(chat.requests) == 1


def test_what_is_too_long_is_asked_in_parts(chat, write):
    chat.answer = lambda request: titling(request) if len(excerpts(request)) == 1 else (413, {})
    assert [chapter.title for chapter in write()[0]][::2] == ["Part 1", "Part 1"]


@pytest.mark.parametrize(
    "answer",
    [(500, {}), (413, {}), *map(saying, ["Sure!", '{"1": "Bees"}', '{"1": " ", "2": 2}'])],
)
def test_a_failure_leaves_the_local_titles_and_is_not_kept(chat, write, answer):
    chat.answer = lambda _: answer
    found, warning = write()
    assert found == LOCAL
    assert warning.startswith("Chapter titles: The language model")
    chat.answer = titling
    assert write()[0][0].title == "Part 1"
