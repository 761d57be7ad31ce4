"""A trailer that is withdrawn or in doubt, through the changes that leave its clips alone."""

import pytest
import requests

from service import feeds
from service.checks import one_machine

pytestmark = one_machine


@pytest.fixture
def episode(client, host, audio):
    """The path of a show's finished episode."""
    feeds.serve(host, "/audio.mp3", audio["file"][1])
    url = feeds.serve(host, "/feed", feeds.document([feeds.item(1)]))
    assert client.post("/v1/shows", json={"feed_url": url, "seconds": 20}).ok
    [listed] = client.get("/v1/episodes").json()["episodes"]
    client.done(path := f"/v1/episodes/{listed['id']}")
    return path


def block(client, episode, *phrases):
    show = client.get(episode).json()["show_id"]
    assert client.request("PATCH", f"/v1/shows/{show}", json={"blocked_phrases": phrases}).ok


def is_public(client, episode):
    now = client.get(episode).json()
    assert requests.get(now["trailer"]["url"]).ok != now["withdrawn"]
    return not now["withdrawn"]


def test_other_sounds_leave_a_trailer_withdrawn_and_in_doubt(client, episode):
    block(
        client,
        episode,
        client.get(episode).json()["trailer"]["clips"][0]["text"][:80].rsplit(" ", 1)[0],
    )
    client.request("PATCH", episode, json={"needs_review": True})
    for _ in range(2):  # Of the automatic trailer, and then of an edit.
        assert client.request("PUT", f"{episode}/edit/sound", json={}).json()["needs_review"]
        assert not is_public(client, episode)
    block(client, episode)
    client.request("PATCH", episode, json={"needs_review": False})
    assert not client.request("PUT", f"{episode}/edit/sound", json={}).json()["needs_review"]
    assert is_public(client, episode)


def test_corrected_words_are_screened(client, episode):
    words = client.get(f"{episode}/words").json()
    first, stop = client.get(f"{episode}/edit").json()["clips"][0]["words"]

    def correct(number, text):
        word = {"start": words["start"][number], "end": words["end"][number], "text": text}
        assert client.request("PATCH", f"{episode}/corrections", json={"words": [word]}).ok
        return is_public(client, episode)

    block(client, episode, "zyzzyva", "quokka")
    assert not correct(first, "Zyzzyva")
    assert correct(first, "Shit")
    assert client.get(episode).json()["trailer"]["strong_language"] == ["shit"]

    correct(first, "Zyzzyva")
    assert client.request("PUT", f"{episode}/edit", json={"clips": [{"words": [first, stop]}]}).ok
    assert correct(first + 1, "harmless")  # The editor knew of the one phrase,
    assert not correct(first + 1, "quokka")  # but not of the other.
