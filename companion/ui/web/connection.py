"""One page's connection, whichever way its messages travel."""

import asyncio
from collections.abc import Awaitable, Callable

from companion.ui.web import limits
from companion.ui.web.limits import RateLimiter
from companion.ui.web.messages import CloseReason, Hello, Message, Ping, parse

Hear = Callable[["Connection", Message | None], object]
Receive = Callable[[], Awaitable[str | None]]  # None says that the page has hung up


class Connection:
    """One open connection, and the secret that let it in."""

    def __init__(self, secret: str) -> None:
        self.secret = secret
        self.outbox: asyncio.Queue[str | CloseReason] = asyncio.Queue()

    async def listen(self, receive: Receive, hear: Hear) -> CloseReason | None:
        """Hand on the page's messages, and None after the last. Return why to hang up, unless it has."""
        try:
            return await self._listen(receive, hear)
        finally:
            hear(self, None)

    async def _listen(self, receive: Receive, hear: Hear) -> CloseReason | None:
        limiter, greeted = RateLimiter(limits.MESSAGES_A_SECOND, limits.MESSAGES_AT_ONCE), False
        while True:
            try:
                async with asyncio.timeout(limits.SILENCE if greeted else limits.TIMEOUT):
                    text = await receive()
            except TimeoutError:
                return CloseReason.SILENT
            if text is None:
                return None
            if not limiter.take():
                return CloseReason.TOO_FAST
            message = parse(text)
            if message is None or isinstance(message, Hello) == greeted:  # one greeting, and that first
                return CloseReason.NONSENSE
            greeted = True
            if not isinstance(message, Ping):
                hear(self, message)
            elif self.outbox.empty():
                self.outbox.put_nowait("{}")


Post = tuple[Connection, str | CloseReason]
