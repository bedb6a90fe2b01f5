"""Uvicorn on a thread of its own, with limits on connections that hold before a request is even read."""

import asyncio
import errno
import logging
import socket
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from http import HTTPStatus
from typing import Any

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from companion.web import limits
from companion.web.limits import Allowance
from companion.web.site import Post, Site

_HANDOVER = 0.02  # seconds that the app waits for the server's thread, at most
_LINGER = 0.25  # seconds in which a refused client can read why


class Server:
    """Listens from the moment it exists, or raises `OSError`."""

    def __init__(self, site: Site, host: str, port: int) -> None:
        listener = _listener(host, port)
        self.port: int = listener.getsockname()[1]

        @lru_cache(maxsize=1024)
        def allowance(address: str) -> Allowance:
            return Allowance(limits.REQUESTS_A_SECOND, limits.REQUESTS_AT_ONCE)

        # Uvicorn would log each bad request, and the secret with each good one.
        logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
        config = uvicorn.Config(
            site,
            interface="asgi3",
            http=type("Doorway", (_Doorway,), {"allowance": staticmethod(allowance)}),
            ws="websockets-sansio",
            ws_max_size=limits.MESSAGE_BYTES,
            ws_per_message_deflate=False,  # frames are small, and each phone's would be compressed anew
            ws_ping_interval=None,  # a browser answers these even for a frozen page, so the page itself asks
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        config.load()
        self._uvicorn = uvicorn.Server(config)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, args=(listener,), name="server", daemon=True)
        self._thread.start()

    def deliver(self, post: Sequence[Post]) -> None:
        """Send messages. This waits for the server's thread, but never for a phone.

        Without the wait, that thread would queue for the interpreter's lock after each single message.
        """
        handed = threading.Event()

        def hand_over() -> None:
            for line, message in post:
                line.outbox.put_nowait(message)
            self._loop.call_soon(handed.set)  # after each line's sender has had its turn

        self._loop.call_soon_threadsafe(hand_over)
        handed.wait(_HANDOVER)

    def stop(self) -> None:
        def cut() -> None:
            self._uvicorn.should_exit = True
            for connection in list(self._uvicorn.server_state.connections):
                connection.transport.abort()  # a stalled phone would never finish a polite goodbye

        self._loop.call_soon_threadsafe(cut)
        self._thread.join(5)

    def _run(self, listener: socket.socket) -> None:
        with listener, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._uvicorn.serve([listener]))


def _listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except OSError as error:
        raise OSError(error.errno, str(error.strerror or error).partition(" (while")[0]) from error
    except (TypeError, ValueError) as error:
        raise OSError(errno.EINVAL, "that is no host's name or address") from error


class _Doorway(H11Protocol):
    """Each connection carries one request, so counting connections counts requests."""

    allowance: Any
    _refused = False

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        # Without this, a frame that follows another would wait for the phone's delayed acknowledgement.
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = self.client[0] if self.client else ""
        clients = (getattr(other, "client", None) for other in self.connections)
        own = sum(client[0] == address for client in clients if client)
        if len(self.connections) > limits.CONNECTIONS or own > limits.CONNECTIONS_AN_ADDRESS:
            self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, "Too many connections.")
        elif not self.allowance(address).take():
            self._refuse(HTTPStatus.TOO_MANY_REQUESTS, "Too many requests.")
        else:
            self.loop.call_later(limits.PATIENCE, self._end_unless_phone)

    def data_received(self, data: bytes) -> None:
        if not self._refused:
            super().data_received(data)

    def _refuse(self, status: HTTPStatus, why: str) -> None:
        self._refused = True
        self.connections.discard(self)
        head = f"HTTP/1.1 {status.value} {status.phrase}\r\nconnection: close\r\nretry-after: 1\r\n"
        self.transport.write(
            f"{head}content-type: text/plain\r\ncontent-length: {len(why)}\r\n\r\n{why}".encode()
        )
        self.loop.call_later(_LINGER, self.transport.abort)

    def _end_unless_phone(self) -> None:
        if self in self.connections:  # a WebSocket has been handed to another protocol
            self.transport.abort()
