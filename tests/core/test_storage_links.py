from pathlib import Path

import pytest

from coldopen.storage import Files


@pytest.mark.parametrize("refused", [(), ("symlink_to",), ("symlink_to", "hardlink_to")])
def test_a_file_is_provided_where_links_are_refused(tmp_path, monkeypatch, refused):
    def refuse(*arguments):
        raise OSError("A required privilege is not held by the client")

    for name in refused:
        monkeypatch.setattr(Path, name, refuse)
    files = Files.in_folder(tmp_path / "store")
    files.write("audio", b"sound")
    assert files.provide("audio", tmp_path / "a") and not files.provide("gone", tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == b"sound"
