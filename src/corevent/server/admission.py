"""Which requests are let in: the token, the size of a body, and the length of the queue."""

import asyncio
import base64
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from corevent.server.settings import Limits

_DRAIN_SECONDS = 5


def check_token(request: Request, token: str) -> None:
    """Take a bearer token, or the password of basic authentication, which browsers and Label Studio send."""
    scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
    given = credentials.strip().encode("latin-1") if scheme.lower() == "bearer" else b""
    if scheme.lower() == "basic":
        with suppress(ValueError):
            given = base64.b64decode(credentials).partition(b":")[2]
    if not secrets.compare_digest(given, token.encode(errors="surrogateescape")):
        raise HTTPException(
            401,
            "this server needs its token. Send `Authorization: Bearer TOKEN`, or give it as the password.",
            {"WWW-Authenticate": 'Basic realm="corevent", charset="UTF-8"'},
        )


class Admission:
    """Counts the requests in hand. One counts from before its body is read, so the bodies' memory is bounded too."""

    def __init__(self, limits: Limits, workers: int) -> None:
        self._limits = limits
        self._most = workers + limits.queue
        self.count = 0

    @contextmanager
    def place(self, request: Request) -> Iterator[None]:
        """Hold a place in the queue."""
        self._check_size(int(request.headers.get("content-length", 0)))
        if self.count >= self._most:
            raise HTTPException(503, "the queue is full. Try again in a moment.", {"Retry-After": "1"})
        self.count += 1
        try:
            yield
        finally:
            self.count -= 1

    async def body(self, request: Request) -> bytes:
        """Read a body, whose length may not have been declared."""
        body = bytearray()
        request.state.is_arriving = True
        try:
            async with asyncio.timeout(self._limits.upload_seconds):
                while request.state.is_arriving:
                    body += await _chunk(request)
                    self._check_size(len(body))
        except TimeoutError:
            request.state.is_arriving = False
            reason = f"the body did not arrive in {self._limits.upload_seconds:g} seconds (--upload-seconds)."
            raise HTTPException(408, reason, {"Connection": "close"}) from None
        return bytes(body)

    def _check_size(self, size: int) -> None:
        if size > (most := self._limits.max_body_bytes):
            raise HTTPException(
                413, f"the body is over {most:,} bytes. Send less at a time, or raise --max-body-bytes."
            )


async def drain(request: Request) -> None:
    """Discard the rest of a refused body. A client that is still sending would see a broken pipe, not the reason."""
    if not hasattr(request.state, "is_arriving"):
        request.state.is_arriving = request.headers.get("expect", "").lower() != "100-continue"
    with suppress(TimeoutError, ClientDisconnect):
        async with asyncio.timeout(_DRAIN_SECONDS):
            while request.state.is_arriving:
                await _chunk(request)


async def _chunk(request: Request) -> bytes:
    message = await request.receive()
    if message["type"] == "http.disconnect":
        raise ClientDisconnect
    request.state.is_arriving = message.get("more_body", False)
    return message.get("body", b"")
