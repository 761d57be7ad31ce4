"""The player that other sites put in an iframe. It asks no third party."""

import hashlib
from base64 import b64encode
from html import escape
from string import Template

from coldopen.service.db.published import Published

# Browsers show no captions on an audio element, so this copies each cue into the page.
_SCRIPT = """
  const track = document.querySelector("track").track, line = document.getElementById("caption");
  track.mode = "hidden";
  track.oncuechange = () => {
    line.textContent = [...track.activeCues].map((cue) => cue.getCueAsHTML().textContent).join(" ");
  };
"""
_SCRIPT_HASH = b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    f"media-src 'self'; script-src 'sha256-{_SCRIPT_HASH}'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_PAGE = Template("""<!doctype html>
<html lang="$language">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="robots" content="noindex">
<title>$title</title>
<style>
  body { display: flex; gap: 16px; align-items: center; box-sizing: border-box; height: 152px;
         margin: 0; padding: 6px 16px; font: 15px/1.4 system-ui, sans-serif; }
  img { width: 120px; height: 120px; border-radius: 8px; object-fit: cover; }
  main { flex: 1; min-width: 0; }
  h1, p { margin: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  h1 { font-size: 17px; }
  p { opacity: 0.7; }
  audio { display: block; width: 100%; height: 40px; margin: 6px 0 4px; }
  #caption { height: 2.6em; font-size: 14px; line-height: 1.3; white-space: normal; opacity: 1; }
  @media (max-width: 420px) { img { display: none; } }
</style>
$picture
<main>
  <h1 dir="auto">$title</h1>
  <p dir="auto">$about</p>
$player</main>
""")
_PLAYER = Template("""\
  <audio controls preload="metadata" src="../t/$token.mp3" aria-label="$title">
    <track kind="captions" src="../t/$token.vtt$revision" srclang="$language" default>
  </audio>
  <p id="caption" dir="auto"></p>
  <script>$script</script>
""")
GONE = _PAGE.substitute(
    language="en", title="This trailer is no longer available", about="", picture="", player=""
)


def page(trailer: Published, show_title: str | None, artwork: bytes | None) -> str:
    episode = trailer.episode
    source = artwork and f"data:image/jpeg;base64,{b64encode(artwork).decode()}"
    names = {
        "language": escape(trailer.result["language"]),
        "title": escape(episode.title or "Trailer"),
    }
    # Captions are cached for a day, and a correction should show sooner.
    revision = f"?{trailer.result['revision']}" if trailer.result.get("revision") else ""
    return _PAGE.substitute(
        names,
        about=escape(" · ".join(filter(None, (show_title, episode.title and "Trailer")))),
        picture=f'<img alt="" src="{source}">' if source else "",
        player=_PLAYER.substitute(names, token=trailer.token, revision=revision, script=_SCRIPT),
    )
