"""Wi-Fi and a hotspot for a box without a keyboard, through NetworkManager."""

from hardware.network.bus import NetworkError, NetworkFault
from hardware.network.manager import Network, Status
from hardware.network.wifi import Hotspot, Security, Wifi

__all__ = ["Hotspot", "Network", "NetworkError", "NetworkFault", "Security", "Status", "Wifi"]
