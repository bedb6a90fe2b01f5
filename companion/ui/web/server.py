"""Uvicorn on a thread of its own."""

import asyncio
import errno
import logging
import socket
import threading
from collections.abc import Sequence
from typing import Any

import uvicorn

from companion.ui.web import limits
from companion.ui.web.admission import Admission
from companion.ui.web.connection import Post
from companion.ui.web.site import Site

_HANDOVER = 0.02  # seconds that the app waits for the server's thread, at most


class Server:
    """The phones' web server. It listens from the moment it exists, or raises `OSError`."""

    def __init__(self, site: Site, host: str, port: int) -> None:
        listener = _listener(host, port)
        self.port: int = listener.getsockname()[1]
        # Uvicorn would log each bad request, and the secret with each good one.
        logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
        self._admission = Admission(_config(site, "h11").http_protocol_class)
        self._uvicorn = uvicorn.Server(_config(site, self._admission.protocol))
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, args=(listener,), name="server", daemon=True)
        self._thread.start()

    def deliver(self, post: Sequence[Post]) -> None:
        """Send messages. This waits for the server's thread, but never for a phone.

        Without the wait, that thread would queue for the interpreter's lock after each single message.
        """
        handed = threading.Event()

        def hand_over() -> None:
            for connection, message in post:
                connection.outbox.put_nowait(message)
            self._loop.call_soon(handed.set)  # after each connection's sender has had its turn

        self._loop.call_soon_threadsafe(hand_over)
        handed.wait(_HANDOVER)

    def stop(self) -> None:
        def cut() -> None:
            self._uvicorn.should_exit = True
            self._admission.abort_all()  # a stalled phone would never finish a polite goodbye

        self._loop.call_soon_threadsafe(cut)
        self._thread.join(5)

    def _run(self, listener: socket.socket) -> None:
        with listener, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._uvicorn.serve([listener]))


def _config(site: Site, http: Any) -> uvicorn.Config:
    config = uvicorn.Config(
        site,
        interface="asgi3",
        http=http,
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
    return config


def _listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except OSError as error:
        raise OSError(error.errno, str(error.strerror or error).partition(" (while")[0]) from error
    except (TypeError, ValueError) as error:
        raise OSError(errno.EINVAL, "that is no host's name or address") from error
