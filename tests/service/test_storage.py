"""The same files in a folder and in a bucket."""

import os

import pytest

from coldopen.storage import RANGE_BYTES, Files


@pytest.fixture(params=["folder", "bucket"])
def files(request, tmp_path, monkeypatch):
    if request.param == "folder":
        return Files.in_folder(tmp_path / "files")
    s3 = request.getfixturevalue("servers").s3
    for name, value in s3.variables.items():
        monkeypatch.setenv(name, value)
    return Files.in_bucket(s3.new_bucket())


def test_files_are_written_read_in_parts_listed_and_removed(files, tmp_path):
    data = os.urandom(11 * 1024**2)  # Three parts of an upload.
    (tmp_path / "audio").write_bytes(data)
    one, neighbour = files.under("episodes/1"), files.under("episodes/10")
    one.write("source/audio", tmp_path / "audio")
    for each in one, neighbour:
        each.write("é & co.json", b"{}")
    assert sorted(one.names()) == ["source/audio", "é & co.json"]
    assert one.read("source/audio") == data and one.read("absent") is None
    with one.open("source/audio") as file:
        file.seek(-RANGE_BYTES - 5, os.SEEK_END)
        assert file.read() == data[-RANGE_BYTES - 5 :]
    one.clear()
    one.delete("absent")
    assert files.names() == ["episodes/10/é & co.json"]
