"""Shows on the database alone, with a stand-in for the workers."""

from coldopen.service.db import fair_queue, listing, queue, shows
from coldopen.service.db.standings import standings
from coldopen.service.feeds import polling
from coldopen.service.feeds.show_options import ShowOptions
from service import feeds

RESULT = {"timings": {"render": 1.0}, "review": [], "clips": []}


class Catalogue:
    def __init__(self, database, configured, host):
        self.database, self.host = database, host
        self.settings = configured.model_copy(update={"allow_hosts": host.address})

    def publish(self, name, numbers, audio="/audio.mp3"):
        items = [feeds.item(n, audio, seconds=1800).replace("Episode ", name) for n in numbers]
        return feeds.serve(self.host, f"/{name}", feeds.document(items, f"Show {name}"))

    def follow(self, url, **options):
        return polling.follow(self.database, self.settings, "c", url, ShowOptions(), **options)

    def add(self, name, count, **options):
        return self.follow(self.publish(name, range(count)), **options).show

    def poll(self, show):
        return polling.poll(self.database, self.settings, shows.find(self.database, "c", show.id))

    def start(self):
        """The next job and its episode, downloaded and claimed, if there is one."""
        database, line = self.database, fair_queue.TO_DOWNLOAD
        if job := fair_queue.next_download(database, "c", 1):
            job, episode = queue.claim(database, job.id, 60, line)
            queue.note_download(database, job, episode.id, 1)
        jobs = fair_queue.next_up(database, 1)
        return jobs and queue.claim(database, jobs[0].id, 60)

    def work(self, count=1000, code=None):
        """The titles of the next jobs, which are ended. Each trailer says its episode's title."""
        titles = []
        while len(titles) < count and (started := self.start()):
            job, episode = started
            if code:
                queue.fail(self.database, job, code, "Why.")
            else:
                clips = [{"text": f"This is {episode.title}."}, {"text": "Goodbye."}]
                queue.finish(self.database, job, RESULT | {"clips": clips}, 900, 900)
            titles.append(episode.title)
        return titles

    def listed(self, **wanted):
        rows = listing.page(self.database, "c", listing.Filter(**wanted), 100)
        return {row["title"]: row["id"] for row in rows}

    def standing(self, show):
        return standings(self.database, [shows.find(self.database, "c", show.id)])[0]

    def backfill(self, show):
        return self.standing(show).backfill
