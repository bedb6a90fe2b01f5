"""A python-dbusmock template: its NetworkManager, taught passwords, addresses and how failures look.

It runs in dbusmock's own process, under the Python that has dbusmock.
"""

import dbus
import dbusmock
from dbusmock.templates import networkmanager as stock
from dbusmock.templates.networkmanager import *  # noqa: F403
from gi.repository import GLib

PASSWORDS = {b"Home": "right horse", b"Modern": "sae", b"Mixed": "right horse"}
SECURITY = "802-11-wireless-security"


def load(mock, parameters):
    stock.load(mock, parameters)
    dbusmock.get_object(stock.MANAGER_OBJ).activate_connection = _activate
    stock.ConnectionGetSecrets = lambda profile, section: {section: {"psk": profile.settings[section]["psk"]}}


def _activate(manager, profile, device_path, specific):
    device, settings = dbusmock.get_object(device_path), dbusmock.get_object(profile).settings
    ssid = bytes(settings["802-11-wireless"]["ssid"])
    if ssid == b"Forbidden":
        raise dbus.exceptions.DBusException("Not authorized", name=f"{stock.MANAGER_IFACE}.PermissionDenied")
    stock.deactivate_connection(manager, device.Get(stock.DEVICE_IFACE, "ActiveConnection"))
    path = stock.activate_connection(manager, profile, device_path, specific)
    active = dbusmock.get_object(path)
    active.Set(stock.ACTIVE_CONNECTION_IFACE, "State", dbus.UInt32(1))

    def fail(reason):
        device.EmitSignal(stock.DEVICE_IFACE, "StateChanged", "uuu", [120, 50, reason])
        stock.deactivate_connection(manager, path)

    def finish():
        if ssid == b"Gone":
            fail(53)
        elif ssid in PASSWORDS and settings.get(SECURITY, {}).get("psk") != PASSWORDS[ssid]:
            fail(53 if ssid == b"Mixed" else 7)  # as the real one does where WPA2 and WPA3 are on offer
        elif ssid != b"Silent":
            _give_address(
                manager, device, "10.42.0.1" if settings["ipv4"]["method"] == "shared" else "192.0.2.7"
            )
            active.Set(stock.ACTIVE_CONNECTION_IFACE, "State", dbus.UInt32(2))

    GLib.timeout_add(30, finish)
    return path


def _give_address(manager, device, address):
    path = f"{stock.MANAGER_OBJ}/IP4Config/{address.replace('.', '_')}"
    if path not in dbusmock.get_objects():
        data = dbus.Array([dbus.Dictionary({"address": address}, signature="sv")], signature="a{sv}")
        manager.AddObject(path, f"{stock.MANAGER_IFACE}.IP4Config", {"AddressData": data}, [])
    device.props[stock.DEVICE_IFACE]["Ip4Config"] = dbus.ObjectPath(path)
