"""Feeds made to order, on a test's own loopback server."""

import hashlib
from email.utils import formatdate
from xml.sax.saxutils import escape

DAY = 86400
NAMESPACES = {
    "itunes": "http://www.itunes.com/dtds/podcast-1.0.dtd",
    "podcast": "https://podcastindex.org/namespace/1.0",
}


def item(number, url="/audio.mp3", more="", seconds=45, size=1):
    """The higher the number, the newer the episode."""
    return (
        f"<item><title>Episode {number}</title><guid>guid-{number}</guid>"
        f"<description><![CDATA[<p>Notes &amp; <a>links</a></p>for {number}]]></description>"
        f"<pubDate>{formatdate(1.6e9 + number * DAY)}</pubDate>"
        f"<itunes:duration>{seconds // 60}:{seconds % 60:02}</itunes:duration>"
        f'<enclosure url="{url}" type="audio/mpeg" length="{size}"/>{more}</item>'
    )


def document(items, title="A show", more=""):
    spaces = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
    return (
        f'<rss version="2.0" {spaces}><channel><title>{escape(title)}</title>'
        f"<language>en-US</language>{more}{''.join(items)}</channel></rss>"
    ).encode()


def opml(*urls):
    outlines = "".join(f'<outline type="rss" xmlUrl="{url}"/>' for url in urls)
    return f'<opml version="2.0"><body><outline text="Folder">{outlines}</outline></body></opml>'


def serve(host, path, data):
    """With an ETag, as podcast hosts do. Returns the address."""
    tag = f'"{hashlib.sha256(data).hexdigest()}"'

    def answer(handler):
        if handler.headers.get("If-None-Match") == tag:
            return handler.reply(304)
        return handler.reply(200, data, ETag=tag)

    host.routes[path] = answer
    return host.url + path
