"""The `user:password@` of a private feed's address: where it may go, and how it is kept unseen."""

import re
from contextlib import suppress
from typing import Annotated

import requests
from pydantic import AfterValidator

_LOGIN = re.compile(r'(?<=://)[^/?#\n"\\]*@')


def without_login(text: str) -> str:
    """Of an address, or of any text that may hold some."""
    return _LOGIN.sub("", text)


# For every field of an answer that holds an address from a feed.
WithoutLogin = Annotated[str, AfterValidator(without_login)]


def with_login(address: str, source: str) -> str:
    """`address` with the login of `source`, if it has none and is on that very host and port."""
    login = _LOGIN.match(source, source.find("://") + 3)
    scheme, mark, rest = address.partition("://")
    # A backslash ends the host for some parsers and not for others.
    if login and mark and not re.match(r"[^/?#]*[@\\]", rest):
        with suppress(ValueError), requests.Session() as rules:
            if not rules.should_strip_auth(source, address):
                return f"{scheme}://{login[0]}{rest}"
    return address
