"""Calls to NetworkManager over D-Bus, and the ways in which they fail."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Any

from jeepney import DBusAddress, HeaderFields, MatchRule, MessageType, message_bus, new_method_call

NM = "org.freedesktop.NetworkManager"
PROPERTIES = "org.freedesktop.DBus.Properties"
_TIMEOUT = 5.0


class NetworkFault(Enum):
    """The ways in which changing the network fails."""

    UNAVAILABLE = "unavailable"
    NO_WIFI = "no-wifi"
    WIFI_OFF = "wifi-off"
    DENIED = "denied"
    NOT_LET_IN = "not-let-in"
    NOT_FOUND = "not-found"
    UNSUPPORTED = "unsupported"
    BAD_PASSWORD = "bad-password"  # no network could have it
    WRONG_PASSWORD = "wrong-password"
    TIMEOUT = "timeout"
    FAILED = "failed"


class NetworkError(Exception):
    """A network's fault. `kind` is for programs; `detail` is one English line that names the cause."""

    def __init__(self, kind: NetworkFault, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind
        self.detail = detail


_FAULTS = {
    "ServiceUnknown": NetworkFault.UNAVAILABLE,
    "NameHasNoOwner": NetworkFault.UNAVAILABLE,
    "AccessDenied": NetworkFault.DENIED,
    "PermissionDenied": NetworkFault.DENIED,
    "NoReply": NetworkFault.TIMEOUT,
}


class Bus:
    """An open line to NetworkManager. Interfaces are named by what follows its own name, as ".Device"."""

    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def call(self, path: str, interface: str, method: str, signature: str = "", *arguments: object) -> Any:
        """Call a method and return its first result, or raise `NetworkError`."""
        target = DBusAddress(path, NM, interface if interface.startswith("org.") else NM + interface)
        return self._send(new_method_call(target, method, signature or None, arguments))

    def properties(self, path: str, interface: str) -> dict[str, Any]:
        """Return an object's properties, or none if it has gone, as access points do all the time."""
        if path == "/":  # NetworkManager's word for nothing
            return {}
        try:
            return plain(self.call(path, PROPERTIES, "GetAll", "s", NM + interface))
        except NetworkError as error:
            if error.kind is NetworkFault.FAILED:
                return {}
            raise

    @contextmanager
    def signals(self, path: str, interface: str, name: str) -> Iterator[Iterable[Any]]:
        """Collect a signal's messages, as they arrive between the replies to calls."""
        rule = MatchRule(type="signal", path=path, interface=NM + interface, member=name)
        self._send(message_bus.AddMatch(rule))
        with self._connection.filter(rule, bufsize=64) as messages:
            yield messages

    def _send(self, message: Any) -> Any:
        try:
            reply = self._connection.send_and_get_reply(message, timeout=_TIMEOUT)
        except TimeoutError as error:
            raise NetworkError(NetworkFault.TIMEOUT, "NetworkManager does not answer") from error
        except OSError as error:
            raise NetworkError(NetworkFault.UNAVAILABLE, f"D-Bus: {error}") from error
        result = reply.body[0] if reply.body else None
        if reply.header.message_type is MessageType.error:
            name = reply.header.fields[HeaderFields.error_name].rpartition(".")[2]
            raise NetworkError(_FAULTS.get(name, NetworkFault.FAILED), str(result or name))
        return result


def plain(variants: dict[str, tuple[str, Any]]) -> dict[str, Any]:
    """Strip the signatures from a dictionary of variants."""
    return {name: value for name, (_, value) in variants.items()}


@contextmanager
def opened(address: str) -> Iterator[Bus]:
    """Connect for the length of a block."""
    try:
        from jeepney.io.blocking import open_dbus_connection

        connection = open_dbus_connection(address)
    except Exception as error:  # no socket, a refusal, or a system without D-Bus: each has its own class
        raise NetworkError(NetworkFault.UNAVAILABLE, f"D-Bus: {error}") from error
    with connection:
        yield Bus(connection)
