"""Waitress stores a whole body before Django sees the request, so the size is judged here, from the headers."""

import copy

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error, connection
from django.http.cookie import parse_cookie
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge

STRANGER_BYTES = 8 * 2**20


class LimitedParser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if (self.chunked or self.content_length >= STRANGER_BYTES) and is_signed_in(self.headers.get("COOKIE", "")):
            self.adj = copy.copy(self.adj)  # type: ignore[has-type]
            self.adj.max_request_body_size = settings.MAX_UPLOAD_BYTES

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if isinstance(self.error, RequestEntityTooLarge):
            self.error.body = (
                f"Nothing was saved. You can send {settings.MAX_UPLOAD_BYTES // 2**20:,} MB at once when you are "
                f"signed in, and {STRANGER_BYTES // 2**20} MB when you are not. Sign in, or send less."
            )
            # Otherwise waitress would invite the body that it has just refused.
            self.expect_continue = False
        return consumed


class LimitedChannel(HTTPChannel):
    parser_class = LimitedParser


def is_signed_in(cookies: str) -> bool:
    try:
        return SESSION_KEY in SessionStore(parse_cookie(cookies).get(settings.SESSION_COOKIE_NAME))
    except Error:
        return False
    finally:
        connection.close()
