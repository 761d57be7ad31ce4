"""What a browser holds in place of a key: a signed session, or the ticket in a sign-in link."""

import hashlib
import secrets
import time
from dataclasses import dataclass

from itsdangerous import BadData, URLSafeTimedSerializer

SESSION_SECONDS = 14 * 24 * 3600
TICKET_SECONDS = 3600


@dataclass(frozen=True, slots=True)
class Session:
    digest: str | None  # Of the key that signed in, so that revoking ends it. None: the operator's.


class Sessions:
    """Signed with the operator's key, so every API process honours them and none stores them."""

    def __init__(self, operator_key: str) -> None:
        # Stretched, since any key's holder could try guesses at a chosen key against a cookie.
        secret = hashlib.scrypt(operator_key.encode(), salt=b"coldopen session", n=2**14, r=8, p=1)
        self._signer = URLSafeTimedSerializer(secret)
        self._tickets: dict[str, float] = {}  # With the time at which each lapses.

    def seal(self, session: Session) -> str:
        return self._signer.dumps(session.digest)

    def unseal(self, cookie: str) -> Session | None:
        try:
            return Session(self._signer.loads(cookie, max_age=SESSION_SECONDS))
        except BadData:
            return None

    def sign_in_path(self) -> str:
        """It works once and briefly, as it is printed. Browsers send no fragment to a proxy."""
        ticket = secrets.token_urlsafe(18)
        self._tickets[ticket] = time.time() + TICKET_SECONDS
        return f"/#/sign-in?ticket={ticket}"

    def redeem(self, ticket: str) -> bool:
        return time.time() < self._tickets.pop(ticket, 0)
