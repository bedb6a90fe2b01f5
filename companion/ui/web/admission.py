"""Limits on connections, which hold before a request is even read."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from http import HTTPStatus
from typing import Any

from companion.ui.web import limits
from companion.ui.web.limits import RateLimiter

_LINGER = 0.25  # seconds in which a refused client can read why


class Admission:
    """The check of each new connection, before the web server's own protocol `http` takes it over.

    Each connection carries one request, so counting connections counts requests.
    """

    def __init__(self, http: Callable[..., asyncio.Protocol]) -> None:
        self._http = http
        self._open: dict[asyncio.Transport, str] = {}  # with each one's address
        self._limiter = lru_cache(maxsize=1024)(
            lambda address: RateLimiter(limits.REQUESTS_A_SECOND, limits.REQUESTS_AT_ONCE)
        )

    def protocol(self, **options: Any) -> asyncio.Protocol:
        """Return the protocol for a new connection. The options are those that `http` takes."""
        return _Newcomer(partial(self._admit, options))

    def abort_all(self) -> None:
        for transport in self._open:
            if _is_open(transport):
                transport.abort()

    def _admit(self, options: dict[str, Any], transport: asyncio.Transport) -> None:
        address = (transport.get_extra_info("peername") or [""])[0]
        self._open = {other: at for other, at in self._open.items() if _is_open(other)}
        from_there = list(self._open.values()).count(address)
        if len(self._open) >= limits.CONNECTIONS or from_there >= limits.CONNECTIONS_AN_ADDRESS:
            _refuse(transport, HTTPStatus.SERVICE_UNAVAILABLE, "Too many connections.")
        elif not self._limiter(address).take():
            _refuse(transport, HTTPStatus.TOO_MANY_REQUESTS, "Too many requests.")
        else:
            self._open[transport] = address
            _hand_over(transport, self._http(**options))


class _Newcomer(asyncio.Protocol):
    """It drops whatever a refused client sends."""

    def __init__(self, admit: Callable[[Any], object]) -> None:
        self._admit = admit

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._admit(transport)


def _is_open(transport: asyncio.Transport) -> bool:
    """One that is closing still counts while its client has yet to take what was written."""
    return not transport.is_closing() or transport.get_write_buffer_size() > 0


def _hand_over(transport: asyncio.Transport, http: asyncio.Protocol) -> None:
    def end_unless_phone() -> None:
        if transport.get_protocol() is http and _is_open(
            transport
        ):  # a WebSocket has another protocol by now
            transport.abort()

    # Without this, a frame that follows another would wait for the phone's delayed acknowledgement.
    with suppress(OSError):
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    transport.set_protocol(http)
    http.connection_made(transport)
    asyncio.get_running_loop().call_later(limits.TIMEOUT, end_unless_phone)


def _refuse(transport: asyncio.Transport, status: HTTPStatus, why: str) -> None:
    head = f"HTTP/1.1 {status.value} {status.phrase}\r\nconnection: close\r\nretry-after: 1\r\n"
    transport.write(f"{head}content-type: text/plain\r\ncontent-length: {len(why)}\r\n\r\n{why}".encode())
    asyncio.get_running_loop().call_later(_LINGER, transport.abort)
