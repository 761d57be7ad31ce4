import io
import json
from contextlib import closing

from mutagen.id3 import ID3

from chat_server import chat_server, saying
from service.deployment import Deployment


def test_the_api_asks_for_titles_only_at_a_download_and_keeps_them(tmp_path, quick):
    with chat_server() as chat, closing(Deployment(tmp_path, LLM_URL=chat.url)) as site:
        chat.answer = lambda _: (500, {})
        site.start("serve")
        client = site.operator
        client.done(path := client.submit(quick))
        local = client.get(f"{path}/analysis").json()["chapters"][0]["title"]
        assert not any("title the chapters" in str(request) for request in chat.requests)

        answer = client.get(f"{path}/chapters.json")
        assert answer.json()["chapters"][0]["title"] == local
        assert "status 500" in answer.headers["Coldopen-Warning"]

        chat.requests.clear()
        chat.answer = lambda _: saying(json.dumps(dict.fromkeys("123", "A sticky end")))
        tags = ID3(io.BytesIO(client.get(f"{path}/chapters.mp3").content))
        assert {c.sub_frames["TIT2"].text[0] for c in tags.getall("CHAP")} >= {"A sticky end"}
        assert "A sticky end" in client.get(f"{path}/chapters.json").text
        assert "A sticky end" in client.get(f"{path}/analysis").text
        assert len(chat.requests) == 1
