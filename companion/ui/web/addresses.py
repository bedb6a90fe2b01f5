"""Where phones find this machine."""

import socket
import struct
import sys
from contextlib import suppress

EVERYWHERE = "0.0.0.0"
_GET_ADDRESS = 0x8915  # SIOCGIFADDR


def is_everywhere(host: str) -> bool:
    return host in (EVERYWHERE, "::", "")


def url(host: str, port: int, secret: str) -> str:
    """Return the join address."""
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/{secret}/"


def own(host: str) -> str | None:
    """Return the address of a server on this host, for where there is no NetworkManager to ask."""
    if not is_everywhere(host):
        return host
    if sys.platform == "linux":
        return best({name: _of_interface(name) for _index, name in socket.if_nameindex()})
    with suppress(OSError):
        return best({address: address for address in socket.gethostbyname_ex(socket.gethostname())[2]})
    return None


def best(interfaces: dict[str, str | None]) -> str | None:
    """Choose Wi-Fi's address before a cable's, and that before a tunnel's or a container's."""
    usable = [name for name, at in interfaces.items() if at and not at.startswith(("127.", "169.254."))]
    usable.sort(key=lambda name: (not name.startswith("wl"), not name.startswith("e")))
    return interfaces[usable[0]] if usable else None


def _of_interface(name: str) -> str | None:
    import fcntl

    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        return socket.inet_ntoa(fcntl.ioctl(probe, _GET_ADDRESS, struct.pack("256s", name.encode()))[20:24])
    return None
