"""Adds chapters, a cover or a title to an MP3's ID3 tag, and leaves all else alone."""

from collections.abc import Sequence
from pathlib import Path

from mutagen import MutagenError, id3

from coldopen.audio.decode import Cover
from coldopen.errors import BadInputError
from coldopen.structure.chapters.outline import Chapter


def add(path: Path, chapters: Sequence[Chapter] = (), cover: Cover | None = None) -> None:
    """The chapters replace any that the file had."""
    try:
        tag = _read(path)
        children = _element_ids(chapters)
        tag.setall("CHAP", [*map(_chapter, children, chapters)])
        tag.delall("CTOC")
        if chapters:
            flags = id3.CTOCFlags.TOP_LEVEL | id3.CTOCFlags.ORDERED
            tag.add(id3.CTOC(element_id="toc", flags=flags, child_element_ids=children))
        if cover:
            mime = "image/png" if cover.codec == "png" else "image/jpeg"
            tag.add(id3.APIC(mime=mime, type=id3.PictureType.COVER_FRONT, data=cover.data))
        _save(tag, path)
    except MutagenError as error:
        if isinstance(error.__context__, OSError):  # A full disk, say, which mutagen wraps.
            raise error.__context__ from None
        raise BadInputError("This file's ID3 tag is too damaged to add chapters to.") from error


def set_title(path: Path, title: str) -> bool:
    """False if the file had that title already."""
    tag = _read(path)
    if str(tag.get("TIT2")) == title:
        return False
    tag.add(id3.TIT2(id3.Encoding.UTF16, [title]))
    _save(tag, path)
    return True


def _save(tag: id3.ID3, path: Path) -> None:
    """A tag keeps its version, since each has frames that the other lacks."""
    tag.save(path, v2_version=4 if tag.version >= (2, 4) else 3)


def _read(path: Path) -> id3.ID3:
    try:
        return id3.ID3(path, translate=False, v2_version=3)
    except id3.ID3NoHeaderError:
        tag = id3.ID3()
        tag.version = (2, 3, 0)  # More players read it than 2.4.
        return tag


def _element_ids(chapters: Sequence[Chapter]) -> list[str]:
    """Padded, so that all frames are of one size.

    mutagen writes frames in the order of their size, and FFmpeg lists chapters as they are written.
    """
    sizes = [len(chapter.title.encode("utf-16")) for chapter in chapters]
    return [f"ch{number:03}" + "_" * (max(sizes) - size) for number, size in enumerate(sizes, 1)]


def _chapter(element_id: str, chapter: Chapter) -> id3.CHAP:
    title = id3.TIT2(id3.Encoding.UTF16, [chapter.title])
    return id3.CHAP(
        element_id=element_id,
        start_time=round(chapter.start * 1000),
        end_time=round(chapter.end * 1000),
        sub_frames=[title],
    )
