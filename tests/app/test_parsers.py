import os
from contextlib import closing
from functools import partial

import pytest

from coldopen.formats.rss_reader import NotAFeedError, read_feed
from coldopen_app.heavy import PARSING
from coldopen_app.parsers import SMALL_BYTES, Parsers
from coldopen_app.subprocesses import Subprocesses


def test_only_a_big_document_goes_to_a_child_and_its_error_comes_back():
    with closing(Subprocesses(PARSING)) as children:
        parse = Parsers(children).of("client")
        assert parse(SMALL_BYTES, os.getpid) == os.getpid() != parse(SMALL_BYTES + 1, os.getpid)
        with pytest.raises(NotAFeedError):
            parse(SMALL_BYTES + 1, partial(read_feed, b"<html></html>", "https://example.com"))
