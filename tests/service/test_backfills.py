"""Shows on the record alone, in both databases: identity, fairness, pausing and polling."""

import re

import pytest
from lxml import etree

from coldopen.options import Options
from coldopen.service.db import episodes, published, queue, retries, shows
from coldopen.service.db.rows import Episode, Priority, new_id
from coldopen.service.feeds import polling, rss_writer
from coldopen.service.feeds.estimate import forecast
from service import feeds
from service.checks import at_once
from service.servers import until
from service.simulated_shows import RESULT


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
    in_hand, _ = catalogue.start()
    shows.change(database, show, paused=True)
    queue.hand_back(database, in_hand)
    assert catalogue.work(4) == ["b9", "b8", "b7", "b6"] and catalogue.backfill(show) == "paused"
    shows.resume(database, show)
    assert catalogue.work(4) == ["a5", "b5", "a4", "b4"]  # It does not make up for lost turns.

    queue.cancel(database, catalogue.listed()["a2"])
    in_hand, _ = catalogue.start()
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
    assert retries.retry_failed(database, "other", None, None) == 0
    assert retries.retry_failed(database, "c", "no_speech", show.id) == 1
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


def test_resuming_keeps_to_the_newest_that_were_asked_for(catalogue):
    database, show = catalogue.database, catalogue.add("a", 50, newest=3)
    shows.change(database, show, paused=True)
    shows.resume(database, show)
    shows.cancel(database, show)
    shows.resume(database, show)
    catalogue.publish("a", range(-20, 51))  # A new episode, and the archive.
    catalogue.poll(show)
    assert catalogue.work() == ["a50", "a49", "a48", "a47"]
    assert (catalogue.backfill(show), catalogue.standing(show).left_out) == ("done", 67)


def test_newest_holds_for_a_followed_show_whose_dry_run_agrees(catalogue):
    def made(numbers, newest):
        url = catalogue.publish("a", numbers)
        foreseen = forecast(catalogue.database, catalogue.settings, "c", url, newest)
        catalogue.follow(url, newest=newest)
        titles = catalogue.work()
        assert (foreseen.new_episodes, foreseen.new_hours) == (len(titles), len(titles) / 2)
        return titles

    show = catalogue.add("a", 3, newest=1)
    catalogue.work()
    assert made(range(33), 1) == ["a32"] and catalogue.standing(show).left_out == 31
    episodes.delete(catalogue.database, catalogue.listed()["a30"])
    assert made(range(34), 4) == ["a33", "a31", "a29"]
    assert made(range(35), 0) == [] and made(range(35), 1) == ["a34"]
    assert made(range(-5, 37), None) == ["a36", "a35"]  # New episodes, and the archive.
    catalogue.publish("a", range(-5, 39))
    catalogue.poll(show)
    assert catalogue.work() == ["a38", "a37"]
    assert len(made(range(-5, 39), 100)) == 33 and catalogue.standing(show).left_out == 0


def test_a_waiting_episode_takes_its_artworks_new_address(catalogue):
    def publish(time):
        items = (feeds.item(n, more=f'<itunes:image href="/{time}"/>') for n in range(2))
        return feeds.serve(catalogue.host, "/feed", feeds.document(items))

    show = catalogue.follow(publish(1000)).show
    catalogue.work(1)
    publish(2000)
    catalogue.poll(show)
    found = (episodes.find(catalogue.database, "c", id)[0] for id in catalogue.listed().values())
    assert [episode.artwork_url[-4:] for episode in found] == ["1000", "2000"]


def test_a_poll_of_a_feed_that_was_replaced_meanwhile_changes_nothing(catalogue):
    database, show = catalogue.database, catalogue.add("a", 1)
    catalogue.publish("a", range(2))
    shows.change(database, show, feed_url=catalogue.publish("b", range(1)))
    assert polling.poll(database, catalogue.settings, show).conditions == {}
    assert list(catalogue.listed()) == ["a0"]


@pytest.mark.parametrize(
    "address", ["/{n}.mp3?expires={time}", "/get?id={n}&amp;expires={time}", "/{time}/{n}.mp3"]
)
def test_items_without_guids_are_known_again_when_their_addresses_expire(catalogue, address):
    def publish(numbers, time):
        items = [feeds.item(n, address.format(n=n, time=time)) for n in numbers]
        bare = (re.sub("<guid>.*</guid>", "", item) for item in items)
        return feeds.serve(catalogue.host, "/feed", feeds.document(bare))

    database = catalogue.database
    show = catalogue.follow(publish(range(3), 1000)).show
    episodes.delete(database, catalogue.listed()["Episode 1"])
    for time in 2000, 3000:
        publish(range(4), time)
        catalogue.poll(show)
        assert catalogue.standing(show).episodes["queued"] == 3
    assert "3000" in episodes.find(database, "c", catalogue.listed()["Episode 0"])[0].url
    assert catalogue.follow(publish(range(4), 4000), restore_deleted=True).added == 1


def test_the_preview_feed_follows_each_items_own_explicit_tag(catalogue):
    def tags(*stated):
        more = [value and f"<itunes:explicit>{value}</itunes:explicit>" for value in stated]
        items = [feeds.item(-n, more=each) for n, each in enumerate(more)]
        show = catalogue.follow(feeds.serve(catalogue.host, "/feed", feeds.document(items))).show
        catalogue.work()
        results = published.of_show(catalogue.database, show)
        for each in results:
            each.result.update(bytes=1, duration=1)
        feed = etree.fromstring(rss_writer.preview_feed(show, "", "", results))
        return [item.findtext("{*}explicit") for item in feed.iter("item")]

    assert tags("Yes", "false", "") == ["true", "false", None]
    assert tags("", "true", "") == [None, "true", None]
