"""Shows on the record alone, in both databases: identity, fairness, pausing and polling."""

import pytest

from coldopen.options import Options
from coldopen.service.db import episodes, listing, queue, shows
from coldopen.service.db.rows import Episode, Priority, new_id
from coldopen.service.feeds import polling
from coldopen.service.feeds.estimate import forecast
from coldopen.service.feeds.show_options import ShowOptions
from service import feeds
from service.checks import at_once
from service.servers import until

RESULT = {"timings": {"render": 1.0}, "review": []}


class Catalogue:
    def __init__(self, database, configured, host):
        self.database, self.host = database, host
        self.settings = configured.model_copy(update={"allow_hosts": host.address})

    def publish(self, name, numbers, audio="/audio.mp3"):
        items = [feeds.item(n, audio).replace("Episode ", name) for n in numbers]
        return feeds.serve(self.host, f"/{name}", feeds.document(items, f"Show {name}"))

    def follow(self, url, **options):
        return polling.follow(self.database, self.settings, "c", url, ShowOptions(), **options)

    def add(self, name, count, **options):
        return self.follow(self.publish(name, range(count)), **options).show

    def poll(self, show):
        return polling.poll(self.database, self.settings, shows.find(self.database, "c", show.id))

    def work(self, count=1000, code=None):
        """The titles of the next jobs, which are ended."""
        titles = []
        while len(titles) < count and (jobs := queue.next_up(self.database, 1)):
            job, episode = queue.claim(self.database, jobs[0].id, 60)
            if code:
                queue.fail(self.database, job, code, "Why.")
            else:
                queue.note_download(self.database, job, episode, episode.id)
                queue.finish(self.database, job, RESULT, 900, 900)
            titles.append(episode.title)
        return titles

    def listed(self, **wanted):
        rows = listing.page(self.database, "c", listing.Filter(**wanted), 100)
        return {row["title"]: row["id"] for row in rows}

    def backfill(self, show):
        return shows.standings(self.database, [shows.find(self.database, "c", show.id)])[0].backfill


@pytest.fixture
def catalogue(database, configured, host):
    return Catalogue(database, configured, host)


def test_shows_take_turns_and_a_new_episode_goes_first(catalogue):
    large = catalogue.add("a", 20)
    assert catalogue.work(5) == ["a19", "a18", "a17", "a16", "a15"]
    catalogue.add("b", 2)
    for title in "x0", "x1":
        upload = Episode(new_id(), "c", 0, title=title)
        episodes.accept(catalogue.database, upload, Options(), Priority.BACKLOG, None)
    assert catalogue.work(4) == ["a14", "b1", "x0", "a13"]
    catalogue.publish("a", [*range(-15, 20), 21])  # A new episode, and the archive.
    catalogue.poll(large)
    assert catalogue.work(1) == ["a21"]
    assert sorted(catalogue.work(3)) == ["a12", "b0", "x1"]
    assert catalogue.work() == [f"a{number}" for number in range(11, -16, -1)]


def test_a_back_fill_is_paused_resumed_and_cancelled(catalogue):
    database, show = catalogue.database, catalogue.add("a", 6)
    catalogue.add("b", 10)
    in_hand, _ = queue.claim(database, queue.next_up(database, 1)[0].id, 60)
    shows.change(database, show, paused=True)
    queue.hand_back(database, in_hand)
    assert catalogue.work(4) == ["b9", "b8", "b7", "b6"] and catalogue.backfill(show) == "paused"
    shows.resume(database, show)
    assert catalogue.work(4) == ["a5", "b5", "a4", "b4"]  # It does not make up for lost turns.

    queue.cancel(database, catalogue.listed()["a2"])
    in_hand, _ = queue.claim(database, queue.next_up(database, 1)[0].id, 60)
    shows.cancel(database, show)
    assert not queue.finish(database, in_hand, RESULT, 1, 1)
    assert catalogue.work() == ["b3", "b2", "b1", "b0"] and catalogue.backfill(show) == "cancelled"
    shows.resume(database, show)
    assert catalogue.work() == ["a3", "a1", "a0"] and catalogue.backfill(show) == "done"


def test_opting_out_holds_even_new_episodes_and_retries(catalogue):
    database, show = catalogue.database, catalogue.add("a", 3, newest=2)
    assert catalogue.work(1, "bad_input") + catalogue.work(1, "no_speech") == ["a2", "a1"]
    shows.change(database, show, opted_out=True)
    catalogue.publish("a", range(4))
    catalogue.poll(show)
    assert queue.retry_failed(database, "other", None, None) == 0
    assert queue.retry_failed(database, "c", "no_speech", show.id) == 1
    assert catalogue.work() == []
    shows.change(database, show, opted_out=False)
    assert catalogue.work() == ["a3", "a1"]
    assert list(catalogue.listed(cause="bad_input", words="SHOW a")) == ["a2"]
    assert list(catalogue.listed(show_id=show.id, status="cancelled")) == ["a0"]
    for newest, titles in (3, []), (4, ["a0"]):
        catalogue.follow(show.feed_url, newest=newest)
        assert catalogue.work() == titles


def test_an_episode_is_its_show_and_guid_and_stays_down(catalogue):
    database, url = catalogue.database, catalogue.publish("a", range(3))
    followed = at_once(catalogue.follow, [url] * 3)
    assert sorted(result.added for result in followed) == [0, 0, 3]
    show = followed[0].show
    episodes.delete(database, catalogue.listed()["a1"])
    assert catalogue.follow(catalogue.publish("a", range(3), "/moved.mp3")).added == 0
    assert episodes.find(database, "c", catalogue.listed()["a2"])[0].url.endswith("/moved.mp3")
    assert shows.find_by_url(database, "c", url.replace("http", "https") + "/").id == show.id

    moved = catalogue.publish("b", range(3))
    shows.change(database, show, feed_url=moved)
    catalogue.poll(show)
    assert list(catalogue.listed()) == ["b2", "b0"]
    shows.delete(database, show)
    assert forecast(database, catalogue.settings, "c", url).new_episodes == 2
    assert catalogue.follow(url).added == 2
    assert catalogue.follow(moved).added == 2


def test_episodes_are_found_by_their_shows_new_title(catalogue):
    show = catalogue.add("a", 2)
    renamed = feeds.document([feeds.item(1).replace("Episode ", "a")], "Zebras")
    feeds.serve(catalogue.host, "/a", renamed)
    catalogue.poll(show)
    assert list(catalogue.listed(words="zebras")) == ["a1", "a0"]


def test_a_cancelled_remake_can_be_asked_for_again_and_is_made_once(catalogue):
    database, show = catalogue.database, catalogue.add("a", 3)
    catalogue.work()
    assert shows.remake(database, show) == 3 and catalogue.work(1) == ["a2"]
    shows.cancel(database, show)
    assert shows.remake(database, show) == 3 and shows.remake(database, show) == 0
    shows.resume(database, show)
    assert catalogue.work() == ["a2", "a1", "a0"]


def test_feeds_are_polled_when_due_and_the_forecast_learns_the_pace(catalogue):
    catalogue.settings = catalogue.settings.model_copy(update={"poll_seconds": 1e-6})
    url = catalogue.add("a", 2).feed_url
    catalogue.work()
    catalogue.publish("a", range(4))
    assert forecast(catalogue.database, catalogue.settings, "c", url).estimated_seconds == 4
    poller = polling.Poller(catalogue.database, catalogue.settings)
    until(lambda: poller.poll_due() or len(catalogue.listed()) == 4)
