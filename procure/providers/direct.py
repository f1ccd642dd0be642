"""An httpx transport for one connection with no proxy.

httpx's own spends most of a call's CPU time on a pool, and on supporting other event loops, which a worker that makes
one call at a time has no use for. The protocol is still h11's work, and TLS asyncio's.
"""

import asyncio
import ssl
from collections.abc import AsyncIterator
from time import monotonic
from typing import Any

import h11
import httpx

# Servers commonly close a connection after five idle seconds, and a request that crosses that would count as a fault.
_SECONDS_IDLE = 4
_CHUNK = 65_536


class DirectTransport(httpx.AsyncBaseTransport):
    def __init__(self, trust: ssl.SSLContext) -> None:
        self._trust = trust
        self._link: _Link | None = None

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        if self._link is None or not self._link.is_reusable():
            await self.aclose()
            self._link = await self._connected(request)
        head = await self._link.exchange(request)
        return httpx.Response(head.status_code, headers=head.headers.raw_items(), stream=self._link)

    async def aclose(self) -> None:
        if self._link:
            self._link.writer.transport.abort()
            self._link = None

    async def _connected(self, request: httpx.Request) -> "_Link":
        url, secure = request.url, request.url.scheme == "https"
        try:
            async with asyncio.timeout(request.extensions["timeout"]["connect"]):
                streams = await asyncio.open_connection(
                    url.raw_host.decode(),
                    url.port or (443 if secure else 80),
                    ssl=self._trust if secure else None,
                    happy_eyeballs_delay=0.25,
                )
        except (OSError, UnicodeError) as error:
            raise httpx.ConnectError(str(error)) from error
        return _Link(*streams)


class _Link(httpx.AsyncByteStream):
    """An open connection. Iterating gives the body of the response in hand."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self.writer = reader, writer
        self._protocol = h11.Connection(h11.CLIENT, max_incomplete_event_size=100 * 1024)
        self._last_used = monotonic()

    def is_reusable(self) -> bool:
        protocol = self._protocol
        finished = protocol.our_state is h11.DONE and protocol.their_state is h11.DONE and not protocol.trailing_data[0]
        is_open = not (self._reader.at_eof() or self.writer.is_closing())
        return finished and is_open and monotonic() - self._last_used < _SECONDS_IDLE

    async def exchange(self, request: httpx.Request) -> h11.Response:
        if self._protocol.our_state is h11.DONE:
            self._protocol.start_next_cycle()
        try:
            head = h11.Request(method=request.method, target=request.url.raw_path, headers=request.headers.raw)
            events = (head, h11.Data(request.content), h11.EndOfMessage())
            self.writer.write(b"".join(self._protocol.send(event) or b"" for event in events))
        except h11.LocalProtocolError as error:
            raise httpx.LocalProtocolError("the request cannot be sent") from error
        while not isinstance(event := await self._next_event(), h11.Response):
            pass  # such as 103 Early Hints
        return event

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while isinstance(event := await self._next_event(), h11.Data):
            yield bytes(event.data)
        self._last_used = monotonic()

    async def _next_event(self) -> Any:
        try:
            while (event := self._protocol.next_event()) is h11.NEED_DATA:
                self._protocol.receive_data(await self._reader.read(_CHUNK))
        except h11.RemoteProtocolError as error:
            raise httpx.RemoteProtocolError(str(error)) from error
        if event is h11.PAUSED or isinstance(event, h11.ConnectionClosed):
            raise httpx.RemoteProtocolError("the server ended the exchange early")
        return event
