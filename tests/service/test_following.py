"""From a pasted address to a show's episodes, against this test's own loopback servers."""

import base64
import logging

import pytest
import requests
import sqlalchemy as sa

from coldopen.errors import BadInputError
from coldopen.service import logs
from coldopen.service.db import episodes, shows, tables
from coldopen.service.db.database import Database
from coldopen.service.feeds import polling
from coldopen.service.feeds.fetching import Fetcher, spellings
from coldopen.service.feeds.show_options import ShowOptions
from coldopen.service.logins import with_login
from coldopen.settings import Settings
from service import feeds
from service.checks import one_machine

LOGIN = "ada%40example.com:hunter2@"
BASIC = "Basic " + base64.b64encode(b"ada@example.com:hunter2").decode()


def page(*numbers, more=""):
    return feeds.document((feeds.item(n, f"/{n}.mp3") for n in numbers), more=more)


def moved(url):
    return f"<itunes:new-feed-url>{url}</itunes:new-feed-url>"


def next_page(path):
    return f'<link xmlns="http://www.w3.org/2005/Atom" rel="next" href="{path}"/>'


def guard(host):
    """Puts all that the host serves behind the login."""
    for path, answer in host.routes.items():
        host.routes[path] = lambda handler, answer=answer: (
            answer(handler) if handler.headers["Authorization"] == BASIC else handler.reply(401)
        )


class Follower:
    def __init__(self, folder, host):
        self.settings = Settings(data_dir=folder, allow_hosts=host.address)
        self.database = Database(self.settings)

    def follow(self, url, **more):
        return polling.follow(self.database, self.settings, "c", url, ShowOptions(), **more)

    def poll(self, show):
        return polling.poll(self.database, self.settings, shows.find(self.database, "c", show.id))

    def episodes(self, *which):
        """Ids by the number in the title."""
        query = sa.select(tables.episodes).join(tables.jobs).where(*which)
        with self.database.begin() as transaction:
            rows = transaction.execute(query).all()
        assert len(rows) == len({row.title for row in rows})
        return {int(row.title[-1]): row.id for row in rows}


@pytest.fixture
def follower(tmp_path, host):
    follower = Follower(tmp_path, host)
    yield follower
    follower.database.engine.dispose()


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (" <https://example.com/a b>\n", ["https://example.com/a%20b"]),
        ("feed:https://example.com/f", ["https://example.com/f"]),
        ("PCAST://example.com/f", ["https://example.com/f", "http://example.com/f"]),
        (
            "example.com/f?at=http://x",
            [f"{s}://example.com/f?at=http://x" for s in ("https", "http")],
        ),
        ("itpc://example.com:8000/f", ["http://example.com:8000/f"]),
        ("feed://ada:1234@example.com/f", ["https://ada:1234@example.com/f"]),
    ],
)
def test_pasted_addresses(given, meant):
    assert spellings(given) == meant


def test_a_page_leads_to_its_feed_that_has_audio(host):
    links = (f'<link rel=alternate type="application/rss+xml" href=/{p}>' for p in ("blog", "show"))
    feeds.serve(host, "/", f"<!doctype html><title>Bees</title>{''.join(links)}".encode())
    feeds.serve(host, "/blog", feeds.document(["<item><title>A post</title></item>"]))
    url = feeds.serve(host, "/show", page(1))
    assert Fetcher(host.address).discover(f"feed://{host.address}/ ").url == url
    del host.routes["/show"]
    with pytest.raises(BadInputError, match="/blog has no episodes"):
        Fetcher(host.address).discover(host.url)


def test_a_feed_that_moves_stays_one_show(follower, host):
    old = feeds.serve(host, "/old", page(2, 1, more=moved("/old")))
    followed = follower.follow(old)
    assert followed.warnings == ()
    episodes.delete(follower.database, follower.episodes()[1])

    feeds.serve(host, "/old", page(2, 1, more=moved("/new")))
    show = follower.poll(followed.show)
    assert show.feed_url == old and "has moved" in show.poll_error

    new = feeds.serve(host, "/new", page(3, 2, 1))
    show = follower.poll(show)
    assert (show.feed_url, show.poll_error, follower.episodes().keys()) == (new, None, {2, 3})
    assert follower.follow(old).show.id == show.id

    feeds.serve(host, "/new", page(3, 2, 1, more=moved("/old")))
    assert follower.poll(show).feed_url == new


def test_pages_are_all_read_once_and_then_only_while_they_are_new(follower, host):
    url = feeds.serve(host, "/1", page(4, 3, more=next_page("/2")))
    feeds.serve(host, "/2", page(3, 2, more=next_page("/3")))
    followed = follower.follow(url)
    assert followed.added == 3 and "Page 3" in followed.warnings[0]

    feeds.serve(host, "/3", page(1, more=next_page("/1")))
    assert not follower.poll(followed.show).poll_error and len(follower.episodes()) == 4

    feeds.serve(host, "/1", page(7, 6, more=next_page("/2")))
    feeds.serve(host, "/2", page(5, 4, more=next_page("/3")))
    follower.poll(followed.show)
    assert len(follower.episodes()) == 7 and host.calls[-1].path == "/2"


def test_episodes_that_share_a_guid_are_each_imported_once(follower, host):
    def serve(*numbers):
        items = (feeds.item(n, f"/{n}.mp3").replace(f"guid-{n}", "same") for n in numbers)
        return feeds.serve(host, "/feed", feeds.document(items))

    show = follower.follow(serve(2)).show  # A release kept only the first that was listed.
    first = follower.episodes()[2]
    for numbers in (2, 1), (3, 2, 1), (4, 3), (4,):
        serve(*numbers)
        follower.poll(show)
    assert follower.episodes().keys() == {1, 2, 3, 4} and follower.episodes()[2] == first


def test_an_undated_first_item_is_the_newest(follower, host):
    url = feeds.serve(host, "/feed", page(3, 2, 1).replace(b"pubDate", b"other", 2))
    for newest, queued in (0, set()), (1, {3}), (2, {3, 2}):
        follower.follow(url, newest=newest)
        assert follower.episodes(tables.jobs.c.status == "queued").keys() == queued


@pytest.mark.parametrize(
    ("address", "lent"),
    [
        ("https://EXAMPLE.com:443/a", True),
        ("http://example.com/a", False),
        ("https://example.com:8443/a", False),
        ("https://cdn.example.com/a", False),
        ("https://example.com@example.org/a", False),
        ("https://example.org\\@example.com/a", False),
    ],
)
def test_a_login_stays_on_its_host(address, lent):
    assert ("hunter2" in with_login(address, f"https://{LOGIN}example.com/feed")) == lent


def test_no_log_line_holds_a_login():
    record = logging.makeLogRecord({"msg": f"Invalid URL 'https://{LOGIN}example.com/feed'"})
    assert "'https://example.com/feed'" in logs._Formatter().format(record)


def test_a_login_follows_redirects_on_its_host_and_no_other(host, new_host):
    other = new_host()
    feeds.serve(other, "/feed", page(1))
    host.routes["/a"] = lambda handler: handler.reply(302, Location=f"{host.url}/b")
    host.routes["/b"] = lambda handler: handler.reply(302, Location=f"{other.url}/feed")
    guard(host)
    found = Fetcher(f"{host.address},{other.address}").discover(f"{LOGIN}{host.address}/a")
    assert found.feed.items[0].url == f"{other.url}/1.mp3"
    assert "Authorization" not in other.calls[0].headers


@one_machine
def test_a_private_feed_from_a_list_gets_trailers_and_keeps_its_secret(client, host, audio):
    feeds.serve(host, "/audio.mp3", audio["file"][1])
    bare = '<item><enclosure url="/audio.mp3"/></item>'.replace("/>", '/><itunes:image href="b"/>')
    links = '<link>/</link><itunes:image href="/art.png"/>'
    feeds.serve(host, "/feed", feeds.document([bare], more=links))
    guard(host)
    listed = feeds.opml(
        f"http://{LOGIN}{host.address}/feed", f"http://x:hunter2@{host.address}/feed"
    )
    for large in {"opml": "a" * 5_100_000}, {"opml": listed, "blocked_phrases": ["a"] * 20_000}:
        assert client.post("/v1/shows/import", json=large).status_code == 413
    listed = listed.replace("<body>", "<body>" + '<outline text="A folder"/>' * 9000)
    imported = client.post("/v1/shows/import", json={"opml": listed, "seconds": 30})
    show, refused = imported.json()["feeds"]
    assert (show["added"], show["feed_url"]) == (1, f"{host.url}/feed") and "401" in refused[
        "error"
    ]
    path = f"/v1/shows/{show['id']}"
    [episode] = client.get("/v1/episodes").json()["episodes"]
    client.done(f"/v1/episodes/{episode['id']}")

    assert client.request("PATCH", path, json={"feed_url": show["feed_url"]}).ok
    assert client.post(f"{path}/poll").json()["poll_error"] is None
    paths = "/v1/shows", "/v1/episodes", f"/v1/episodes/{episode['id']}", f"{path}/soundbites.xml"
    for answer in imported, requests.get(show["preview_feed"]), *map(client.get, paths):
        assert answer.ok and "hunter2" not in answer.text
