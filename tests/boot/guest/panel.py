"""A multitouch panel with slots, like those of the Pi's displays, made through the kernel's uinput.

qemu's own tablet would not do: SDL takes it for a mouse, which works where a touchscreen fails.
"""

import fcntl
import os
import struct
import time

NAME = "Boot test panel"
# From linux/input-event-codes.h and linux/uinput.h.
EV_SYN, EV_KEY, EV_ABS = 0, 1, 3
BTN_TOUCH, INPUT_PROP_DIRECT, BUS_I2C = 0x14A, 1, 0x18
ABS_X, ABS_Y, ABS_MT_SLOT, ABS_MT_POSITION_X, ABS_MT_POSITION_Y, ABS_MT_TRACKING_ID = 0, 1, 47, 53, 54, 57
UI_SET_EVBIT, UI_SET_KEYBIT, UI_SET_PROPBIT = 0x40045564, 0x40045565, 0x4004556E
UI_ABS_SETUP, UI_DEV_SETUP, UI_DEV_CREATE = 0x401C5504, 0x405C5503, 0x5501
ACROSS, DOWN = (ABS_MT_POSITION_X, ABS_X), (ABS_MT_POSITION_Y, ABS_Y)


class Panel:
    def __init__(self, width, height):
        self._touches = 0
        self._uinput = os.open("/dev/uinput", os.O_WRONLY)
        for request, bit in (
            (UI_SET_EVBIT, EV_KEY),
            (UI_SET_EVBIT, EV_ABS),
            (UI_SET_KEYBIT, BTN_TOUCH),
            (UI_SET_PROPBIT, INPUT_PROP_DIRECT),
        ):
            fcntl.ioctl(self._uinput, request, bit)
        highest = {ABS_MT_SLOT: 9, ABS_MT_TRACKING_ID: 65535} | _place(width - 1, height - 1)
        for axis, most in highest.items():
            fcntl.ioctl(self._uinput, UI_ABS_SETUP, struct.pack("H2x6i", axis, 0, 0, most, 0, 0, 0))
        fcntl.ioctl(self._uinput, UI_DEV_SETUP, struct.pack("4H80sI", BUS_I2C, 0, 0, 0, NAME.encode(), 0))
        fcntl.ioctl(self._uinput, UI_DEV_CREATE)

    def tap(self, x, y):
        self._touches += 1
        self._report({ABS_MT_TRACKING_ID: self._touches} | _place(x, y), touching=True)
        time.sleep(0.08)
        self._report({ABS_MT_TRACKING_ID: -1}, touching=False)

    def unplug(self):
        os.close(self._uinput)

    def _report(self, axes, touching):
        events = [(EV_ABS, *axis) for axis in axes.items()] + [(EV_KEY, BTN_TOUCH, touching), (EV_SYN, 0, 0)]
        os.write(self._uinput, b"".join(struct.pack("16xHHi", *event) for event in events))


def _place(x, y):
    return dict.fromkeys(ACROSS, x) | dict.fromkeys(DOWN, y)
