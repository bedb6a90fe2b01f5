"""Touchscreens, in a folder that stands for /sys. The boot test finds one in a real kernel."""

import pytest

from hardware.touch import find_touch_panels

# Each device's properties, axes and keys, as a 64-bit kernel writes them.
DEVICES = {
    "capacitive": ("2", "260800000000003", "400 0 0 0 0 0"),
    "resistive": ("0", "1000003", "400 0 0 0 0 0"),
    "touchpad": ("5", "2e0800000000003", "e520 10000 0 0 0 0"),
    "pen": ("2", "1000003", "c03 0 0 0 0 0"),
    "mouse": ("0", "0", "1f0000 0 0 0 0"),
    "absolute mouse": ("0", "3", "70000 0 0 0 0"),
    "garbled": ("?", "", ""),
}


def connect(root, name, number=0):
    device = root / f"sys/class/input/event{number}/device"
    (device / "capabilities").mkdir(parents=True)
    files = ("name", "properties", "capabilities/abs", "capabilities/key")
    for file, text in zip(files, (name, *DEVICES[name]), strict=True):
        (device / file).write_text(text + "\n")


@pytest.mark.parametrize("name", DEVICES)
def test_only_touchscreens_are_found(tmp_path, name):
    connect(tmp_path, name)
    assert [panel.name for panel in find_touch_panels(tmp_path)] == [name] * name.endswith("ive")


def test_a_panel_that_cannot_be_opened_is_told_apart(tmp_path):
    connect(tmp_path, "capacitive", 3)
    assert not find_touch_panels(tmp_path)[0].readable
    (tmp_path / "dev/input").mkdir(parents=True)
    (tmp_path / "dev/input/event3").touch()
    assert find_touch_panels(tmp_path)[0].readable
