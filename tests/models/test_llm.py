import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from coldopen.options import Options
from coldopen.settings import Settings
from coldopen.storage import Files
from coldopen_models.llm import suggest
from coldopen_models.selector import select_passages
from episodes import analysis, chosen, plain

EPISODE = analysis(plain(200))
SENTENCES = [sentence.text for sentence in EPISODE.sentences]


def saying(content):
    return 200, {"choices": [{"message": {"content": content}}]}


def picking(*moments):
    return saying(json.dumps({"moments": [{"first": a, "last": b} for a, b in moments]}))


@pytest.fixture
def chat():
    """A chat API that answers with `chat.answer(request)` and keeps its requests."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append(request | {"path": self.path, "headers": self.headers})
            status, body = server.answer(request)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def lines(request):
    return request["messages"][1]["content"].splitlines()


def test_it_reads_the_whole_transcript_once_and_its_numbers_are_followed(chat, tmp_path):
    chat.answer = lambda _: picking((151, 154), (900, 903), (9, 2))
    settings, files = Settings(llm_url=chat.url, llm_key="secret"), Files.in_folder(tmp_path)
    for seconds in (30, 90):
        edit = select_passages(EPISODE, Options(seconds=seconds), settings, files)
        assert {150, 151, 152, 153} <= set(chosen(edit))
        assert edit.method.startswith("language model")
    [request] = chat.requests
    assert lines(request) == [f"{n} {text}" for n, text in enumerate(SENTENCES, 1)]
    assert request["path"] == "/v1/chat/completions"
    assert request["headers"]["Authorization"] == "Bearer secret"


def test_a_long_transcript_goes_in_parts(chat):
    chat.answer = lambda _: picking((1, 2), (5, 6))
    moments = suggest(SENTENCES, Settings(llm_url=chat.url, llm_words=1500)).moments
    assert moments == ((0, 2), (100, 102), (4, 6), (104, 106))


def test_a_server_with_a_small_context_and_no_schemas_is_served_too(chat):
    def answer(request):
        if "response_format" in request:
            return 400, {"error": "response_format is not supported"}
        if len(lines(request)) > 60:
            return 400, {"error": "the request exceeds the available context size"}
        return saying('Here you are:\n```json\n{"moments": [{"first": 1, "last": 2}]}\n```')

    chat.answer = answer
    moments = suggest(SENTENCES, Settings(llm_url=chat.url)).moments
    assert moments == ((0, 2), (50, 52), (100, 102), (150, 152))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((500, {}), "status 500"),
        ((200, {"hello": 1}), "did not answer as a chat API does"),
        (saying(None), "did not answer as a chat API does"),
        (saying("I would pick the part about bees."), "did not answer with sentence numbers"),
        (picking((900, 903)), "None of the language model's passages fit"),
    ],
)
def test_on_a_failure_the_local_model_chooses_and_the_result_says_so(chat, tmp_path, answer, cause):
    chat.answer = lambda _: answer
    files = Files.in_folder(tmp_path)
    edit = select_passages(EPISODE, Options(), Settings(llm_url=chat.url), files)
    assert edit.clips == select_passages(EPISODE, Options(), Settings(), files).clips
    assert edit.method == EPISODE.method
    assert cause in edit.warnings[0]
    assert "the local model chose" in edit.warnings[0]
