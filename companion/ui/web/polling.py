"""Connections made of plain requests, for a browser whose WebSocket never opens."""

import asyncio
import secrets

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from companion.ui.web import limits
from companion.ui.web.connection import Connection, Hear
from companion.ui.web.frames import dumps
from companion.ui.web.messages import CloseReason

_LINGER = 1.0  # seconds in which a page can fetch why the table has hung up


class Polling:
    """The server's side of `page/polling.js`. A page opens a connection, and then asks at its name."""

    def __init__(self, hear: Hear) -> None:
        self._hear = hear
        self._open: dict[str, _Polled] = {}

    async def open(self, request: Request) -> Response:
        if len(self._open) >= limits.POLLING:
            return PlainTextResponse("Too many connections.", 503)
        name = secrets.token_hex(16)
        polled = self._open[name] = _Polled(Connection(request.path_params["secret"]), self._hear)
        polled.task.add_done_callback(lambda task: self._open.pop(name))
        return PlainTextResponse(name)

    async def answer(self, request: Request) -> Response:
        """GET waits for frames, POST brings a message on each line, and DELETE hangs up."""
        polled = self._open.get(request.path_params["name"])
        if polled is None:
            return PlainTextResponse("This connection has ended.", 410)
        body = b""
        try:
            async for chunk in request.stream():
                if len(body := body + chunk) > limits.POST_BYTES:
                    return PlainTextResponse(f"A request has at most {limits.POST_BYTES} bytes.", 413)
        except ClientDisconnect:
            return Response(status_code=400)
        if request.method == "GET":
            return Response(f"[{','.join(await polled.fetch(request))}]", media_type="application/json")
        if request.method == "DELETE":
            polled.inbox.put_nowait(None)
        for line in body.splitlines():
            fits = len(line) <= limits.MESSAGE_BYTES
            polled.inbox.put_nowait(line.decode(errors="replace") if fits else "")
        return Response(status_code=204)


class _Polled:
    """One such connection, with the task that listens to it."""

    def __init__(self, connection: Connection, hear: Hear) -> None:
        self.inbox: asyncio.Queue[str | None] = asyncio.Queue()
        self._connection = connection
        self.task = asyncio.create_task(self._listen(hear))

    async def fetch(self, request: Request) -> list[str]:
        """Return what there is to send, as soon as there is any, unless the page gives up first."""
        outbox = self._connection.outbox
        first, given_up = asyncio.create_task(outbox.get()), asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([first, given_up], timeout=limits.POLL_WAITS, return_when="FIRST_COMPLETED")
            posts = [first.result()] if first.done() else []
        finally:
            first.cancel()
            given_up.cancel()
        posts += [outbox.get_nowait() for _ in range(outbox.qsize())]
        if any(isinstance(post, CloseReason) for post in posts):
            self.inbox.put_nowait(None)
        return [post if isinstance(post, str) else dumps({"close": post.value[0]}) for post in posts]

    async def _listen(self, hear: Hear) -> None:
        if reason := await self._connection.listen(self.inbox.get, hear):
            self._connection.outbox.put_nowait(reason)
            await asyncio.sleep(_LINGER)
