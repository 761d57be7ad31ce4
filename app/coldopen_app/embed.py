"""The player that other sites put in an iframe. It has no script, and asks no third party."""

from base64 import b64encode
from html import escape
from string import Template

from coldopen.service.db.published import Published

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "media-src 'self'; base-uri 'none'",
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
         margin: 0; padding: 16px; font: 15px/1.4 system-ui, sans-serif; }
  img { width: 120px; height: 120px; border-radius: 8px; object-fit: cover; }
  main { flex: 1; min-width: 0; }
  h1, p { margin: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  h1 { font-size: 17px; }
  p { opacity: 0.7; }
  audio { width: 100%; height: 44px; margin-top: 14px; }
  @media (max-width: 420px) { img { display: none; } }
</style>
$picture
<main>
  <h1 dir="auto">$title</h1>
  <p dir="auto">$about</p>
  <audio controls preload="metadata" src="../t/$token.mp3" aria-label="$title"></audio>
</main>
""")


def page(trailer: Published, show_title: str | None, artwork: bytes | None) -> str:
    episode = trailer.episode
    source = artwork and f"data:image/jpeg;base64,{b64encode(artwork).decode()}"
    return _PAGE.substitute(
        language=escape(trailer.result["language"]),
        title=escape(episode.title or "Trailer"),
        about=escape(" · ".join(filter(None, (show_title, episode.title and "Trailer")))),
        picture=f'<img alt="" src="{source}">' if source else "",
        token=trailer.token,
    )
