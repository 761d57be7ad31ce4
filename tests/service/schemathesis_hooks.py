"""Points every address that schemathesis makes up at the test's own loopback server."""

import os
import re

import schemathesis

WHOLE = r"(?=.{1,4000}\Z)https?://[^\x00-\x1f]+\Z"
PASTED = r"(?s)(?=.{1,4000}\Z)\s*[^\x00-\x1f]+\s*\Z"  # Any word may be taken for a host's name.


def _local(value, name=None):
    if isinstance(value, dict):
        return {key: _local(item, key) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_local(item) for item in value]
    if name == "opml" and isinstance(value, str) and "outline" in value.lower():
        return f'<opml><body><outline xmlUrl="{os.environ["OWN_HOST"]}"/></body></opml>'
    address = PASTED if name in ("feed_url", "opml_url") else WHOLE
    if isinstance(value, str) and re.match(address, value, re.I):
        return os.environ["OWN_HOST"]
    return value


@schemathesis.hook
def before_call(context, case, kwargs):
    case.query = _local(case.query)
    if (body := _local(case.body)) != case.body:
        if isinstance(body, dict):
            body.pop("file", None)  # Schemathesis judges any changed body with a file invalid.
        case.body = body
