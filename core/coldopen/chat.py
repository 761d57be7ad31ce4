"""One question to a chat API, whatever its server's limits."""

import re
import time
from typing import Any

import requests

from coldopen.errors import ModelUnavailableError
from coldopen.settings import Settings
from coldopen.text.terms import terms

_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|too (?:long|large)|too many tokens|maximum.{0,40}tokens",
    re.IGNORECASE,
)
_BUSY = (429, 503)
_TRIES = 4
_LONGEST_WAIT_SECONDS = 60
# Of a prompt's words and marks. Every tokenizer makes more tokens than this.
_FEWEST_TOKENS = 0.85


class TooLongError(Exception):
    """The server cannot read this much at once."""


def failed(how: str) -> ModelUnavailableError:
    # Never the library's own message, which holds the address and any password in it.
    return ModelUnavailableError(f"The language model {how}, so the local model chose.")


def ask(instructions: str, material: str, schema: dict[str, Any], settings: Settings) -> str:
    """The answer's text. Raises ModelUnavailableError with the cause, or TooLongError."""
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": material}]
    body = {"model": settings.llm_model, "messages": messages}
    named = {"name": "trailer", "strict": True, "schema": schema}
    enforced = {"response_format": {"type": "json_schema", "json_schema": named}}
    try:
        response = _post(body | enforced, settings)
        # Not every server can enforce a schema, and its wording does not say which fault it met.
        if response.status_code in (400, 422):
            response = _post(body, settings)
        if _is_too_long(response):
            raise TooLongError
        response.raise_for_status()
        answer = response.json()
        read = (answer.get("usage") or {}).get("prompt_tokens")
        if read and _was_cut(f"{instructions} {material}", read):
            raise TooLongError
        text: str = answer["choices"][0]["message"]["content"].rpartition("</think>")[2]
    except requests.HTTPError as error:
        raise failed(f"answered with status {error.response.status_code}") from error
    except requests.Timeout as error:
        raise failed(f"did not answer in {settings.llm_timeout:g} s") from error
    except (requests.JSONDecodeError, LookupError, TypeError, AttributeError) as error:
        raise failed("did not answer as a chat API does") from error
    except requests.RequestException as error:
        raise failed("could not be reached") from error
    return text


def _was_cut(prompt: str, read: int) -> bool:
    """Ollama drops all but the end of a long prompt, and tells only by the tokens that it read.

    They are then just its context's size, a round number. A whole prompt of such a length is
    rare, and only gets sent in halves.
    """
    fewest = _FEWEST_TOKENS * (len(terms(prompt)) + len(re.findall(r"[.,?!()]+", prompt)))
    return read < fewest or read % 1000 == 0 or read % 1024 == 0


def _is_too_long(response: requests.Response) -> bool:
    # A plain rate limit may also advise a shorter prompt, and then waiting is enough.
    if response.status_code == 429:
        return "too large" in response.text.lower()
    said = response.status_code in (400, 422) and _TOO_LONG.search(response.text)
    return bool(said) or response.status_code == 413


def _post(body: dict[str, Any], settings: Settings) -> requests.Response:
    """Waits for a busy server, as long as it asks."""
    key = settings.llm_key
    base = f"{settings.llm_url}".rstrip("/").removesuffix("/chat/completions")
    for tried in range(1, _TRIES + 1):
        response = requests.post(
            f"{base}/chat/completions",
            json=body,
            headers={"Authorization": f"Bearer {key.get_secret_value()}"} if key else {},
            timeout=settings.llm_timeout,
        )
        if response.status_code not in _BUSY or _is_too_long(response) or tried == _TRIES:
            break
        asked = response.headers.get("Retry-After", "")
        wait = int(asked) if asked.isdecimal() else settings.retry_seconds * 2 ** (tried - 1)
        time.sleep(min(wait, _LONGEST_WAIT_SECONDS))
    return response
