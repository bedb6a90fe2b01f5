"""Finds USB sticks. The installer's udev rule mounts them."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_MOUNTS = "run/media/clever-companion"
_USABLE = ("vfat", "exfat")
_SYSTEMS = ("bootfs", "rootfs", "EFI")  # labels; a Pi can also boot from USB


@dataclass(frozen=True)
class Stick:
    """A stick. `id` is its file system's serial number. One that is neither FAT nor exFAT has no `folder`."""

    id: str
    label: str
    folder: Path | None
    plugged: str = ""  # tells one plugging from the next
    is_damaged: bool = False  # no file system can be made out on it


def find_sticks(root: Path = Path("/")) -> list[Stick]:
    """List the sticks that are in. This asks only udev, so it never waits for one."""
    sticks = []
    for device in sorted(root.glob("sys/class/block/sd*")):
        with suppress(OSError):
            facts = _facts(root, device)
            if "usb" not in facts.get("ID_PATH", ""):
                continue
            if not facts.get("ID_FS_USAGE") and _is_damaged(root, device):
                sticks.append(Stick(facts.get("ID_SERIAL", ""), "", None, facts["plugged"], is_damaged=True))
            label = facts.get("ID_FS_LABEL", "")
            folder = root / _MOUNTS / device.name if facts.get("ID_FS_TYPE") in _USABLE else None
            is_ready = not folder or f" /{_MOUNTS}/{device.name} " in _mounts(root)
            if facts.get("ID_FS_USAGE") == "filesystem" and is_ready and label not in _SYSTEMS:
                name = label.encode("latin-1").decode(errors="replace")
                sticks.append(Stick(facts.get("ID_FS_UUID", label), name, folder, facts["plugged"]))
    return sticks


def _facts(root: Path, device: Path) -> dict[str, str]:
    """Return what udev knows of a disk or a partition, or raise `OSError` if it has not got to it yet."""
    notes = (root / f"run/udev/data/b{(device / 'dev').read_text().strip()}").read_text("latin-1")
    plugged = "".join(re.findall(r"(?m)^I:(.*)$", notes))
    return dict(re.findall(r"(?m)^E:(\w+)=(.*)$", notes)) | {"plugged": plugged}


def _is_damaged(root: Path, device: Path) -> bool:
    """Tell whether this is a whole disk with no known partition. An empty card reader has no size."""
    parts = device.parent.glob(f"{device.name}[0-9]*")
    if device.name[-1].isdigit() or any(_facts(root, part).get("ID_FS_USAGE") for part in parts):
        return False
    return (device / "size").read_text().strip() != "0"


def _mounts(root: Path) -> str:
    return (root / "proc/self/mounts").read_text("latin-1")
