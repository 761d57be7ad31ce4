"""Which of the dropped files are episodes, and which their transcripts."""

import pytest

PAIRED = """async () => {
  const { dropped, paired } = await import("/static/lib/files.js");
  const pairs = (files) => paired(files).episodes.map((e) => [e.file.name, e.transcript?.name]);
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    window.pairs = dropped(event.dataTransfer).then(pairs);
  });
}"""


@pytest.mark.parametrize(
    ("pairs", "others"),
    [
        ({f"{n}.{end}": None for n, end in enumerate(("m4v", "avi", "mp2", "MPG"))}, ["cover.jpg"]),
        ({"12.mp3": "12.vtt"}, ["12.chapters.json", "12.info.json", "12-chapters.vtt"]),
        ({"12.mp3": None}, ["chapters.json"]),
        ({"Lost chapters.mp3": "Lost chapters.json"}, ["Lost chapters.vtt"]),
    ],
)
def test_a_dropped_folder(page, tmp_path, pairs, others):
    for name in filter(None, (*pairs, *pairs.values(), *others)):
        (tmp_path / name).touch()
    page.goto("/")
    page.evaluate(PAIRED)
    mouse = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        mouse.send("Input.dispatchDragEvent", {"type": step, "x": 50, "y": 50, "data": data})
    page.wait_for_function("() => 'pairs' in window")
    assert dict(page.evaluate("window.pairs")) == pairs
