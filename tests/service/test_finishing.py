"""Finishing trailers through the API: cuts by time, two editors, added trailers and corrections."""

import io

import requests
from mutagen.id3 import ID3

from coldopen.audio.id3 import set_title
from service.checks import one_machine, problem


def title_of(mp3):
    return str(ID3(io.BytesIO(mp3))["TIT2"])


def places(edit):
    return [(clip["start"], clip["end"], clip["text"]) for clip in edit["clips"]]


def test_clips_by_time_two_editors_and_an_added_trailer(client, quick):
    path = client.submit(quick, seconds=30)
    automatic = client.done(path)["trailer"]
    added = client.post(f"{path}/trailers", json={"seconds": 31, "style": "soundbite"})
    words, read = client.get(f"{path}/words").json(), client.get(f"{path}/edit")

    def put(clips, tag=None, query=""):
        headers = tag and {"If-Match": tag}
        return client.request("PUT", f"{path}/edit{query}", headers, json={"clips": clips})

    by_words = {"start": words["start"][40], "end": words["end"][47]}
    wanted = [by_words, {"start": 1.234, "end": 5.678}, {"words": [20, 24], "joined": True}]
    draft = client.post(f"{path}/edit/draft", json={"clips": wanted}).json()
    assert client.get(path).json()["trailer"] == automatic
    saved = put(wanted, read.headers["ETag"])
    edit = saved.json()
    assert places(edit) == places(draft) == places(edit["trailer"])
    assert edit["clips"][0]["text"] == "".join(words["text"][40:48]).strip()
    assert places(edit)[1][:2] == (1.234, 5.678) and edit["clips"][2]["joined"]

    stale = {"If-Match": read.headers["ETag"]}
    problem(put([[0, 1]], read.headers["ETag"]), 412, "stale_edit")
    problem(client.post(f"{path}/edit/undo", headers=stale), 412)
    problem(client.request("DELETE", f"{path}/edit", stale), 412)
    again = put(edit["trailer"]["clips"], f"W/{saved.headers['ETag']}").json()
    assert places(again) == places(edit)
    assert "before its `end`" in problem(put([{"start": 5, "end": 2}]), 422)

    pins = {"clips": [edit["clips"][0] | {"pinned": True}]}
    filled = client.post(f"{path}/edit/fill", json=pins).json()
    assert places(filled)[0] == places(edit)[0] and len(filled["clips"]) > 1

    second = client.done(added.headers["Location"])
    own = put([[1, 2]], query=f"?trailer={second['id']}").json()["trailer"]
    listed = client.get(f"{path}/trailers").json()["trailers"]
    assert [(job["role"], job["edited"]) for job in listed] == [("main", True), ("added", True)]
    assert [job["automatic"] for job in listed] == [automatic, second["trailer"]]
    assert client.get(f"{path}/trailers/{listed[0]['id']}").json()["trailer"] == again["trailer"]
    assert listed[1]["trailer"] == own and client.get(path).json()["trailer"] == again["trailer"]
    mp3 = client.get(f"{path}/trailer.mp3?trailer={second['id']}").content
    assert mp3 == requests.get(own["url"]).content
    for player in (second["trailer"]["embed_url"], own["embed_url"]):
        assert own["url"].split("/")[-1] in requests.get(player).text
    problem(client.request("DELETE", f"{path}/trailers/{listed[0]['id']}"), 409)
    assert client.request("DELETE", added.headers["Location"]).status_code == 204
    problem(requests.get(own["url"]), 404)


@one_machine
def test_corrections_reach_every_export_and_outlast_a_remake(client, quick, tmp_path):
    (tagged := tmp_path / "a.mp3").write_bytes(quick["file"][1])
    set_title(tagged, "From the tag")
    path = client.submit(quick | {"file": ("a.mp3", tagged.read_bytes())}, seconds=30)
    trailer = client.done(path)["trailer"]
    assert client.get("/v1/episodes?q=tag").json()["episodes"][0]["title"] == "From the tag"
    assert "From the tag" in requests.get(trailer["embed_url"]).text
    old_tag = requests.get(trailer["captions"]["vtt"]).headers["ETag"]

    words, edit = client.get(f"{path}/words").json(), client.get(f"{path}/edit").json()
    number = edit["clips"][0]["words"][0] + 1
    sentences = client.get(f"{path}/analysis").json()["sentences"]
    ad = sentences[edit["clips"][-1]["sentences"][1] - 1]
    wanted = {
        "words": [
            {"start": words["start"][number], "end": words["end"][number], "text": "Zyzzyva"}
        ],
        "chapters": [{"start": 20, "title": "Later"}, {"start": 0, "title": "Öpening"}],
    }
    assert client.request("PATCH", f"{path}/corrections", json=wanted).ok
    assert client.request("PATCH", path, json={"title": "Put right"}).json()["title"] == "Put right"
    assert requests.get(trailer["captions"]["vtt"], headers={"If-None-Match": old_tag}).text

    def assert_corrected():
        now = client.get(path).json()["trailer"]
        mp3 = requests.get(now["url"]).content
        assert (title_of(mp3), len(mp3)) == ("Trailer: Put right", now["bytes"])
        assert "Zyzzyva" in now["clips"][0]["text"]
        assert "Zyzzyva" in requests.get(now["captions"]["srt"]).text
        for export in ("transcript.txt", "transcript.vtt?promos=false", "analysis", "words"):
            assert "Zyzzyva" in client.get(f"{path}/{export}").text, export
        chapters = client.get(f"{path}/chapters.json").json()["chapters"]
        assert [(c["startTime"], c["title"]) for c in chapters] == [(0, "Öpening"), (20, "Later")]

    assert_corrected()
    copy = client.get(f"{path}/chapters.mp3")
    assert (
        title_of(copy.content) == "Put right"
        and len(ID3(io.BytesIO(copy.content)).getall("CHAP")) == 2
    )
    assert copy.headers["Content-Disposition"].endswith("Put%20right.chapters.mp3")

    ads = {"ads": [{"start": ad["start"], "end": ad["end"]}]}
    assert client.request("PATCH", f"{path}/corrections", json=ads).json()["chapters"]
    assert ad["text"] not in client.get(f"{path}/transcript.txt?promos=false").text
    client.post(f"{path}/remake")
    remade = client.wait(path, lambda episode: not episode["remaking"])["trailer"]
    assert remade["url"] != trailer["url"] and ad["text"] not in str(remade["clips"])
    assert title_of(requests.get(remade["url"]).content) == "Trailer: Put right"
    clip = {"words": [number - 1, number + 3]}
    assert client.request("PUT", f"{path}/edit", json={"clips": [clip]}).ok
    assert_corrected()

    nowhere = {"words": [{"start": 900, "end": 901, "text": "x"}]}
    assert "No word" in problem(client.request("PATCH", f"{path}/corrections", json=nowhere), 422)
    assert "^" not in problem(client.request("PATCH", path, json={"title": "two\nlines"}), 422)
