"""The plain types of the `libcamera` module, as far as picamera2 touches them."""

import os
import sys
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, partialmethod
from types import SimpleNamespace


def _enum(names):
    return IntEnum("Enum", names, start=0)


@dataclass
class Size:
    width: int
    height: int


@dataclass
class Rectangle:
    x: int
    y: int
    width: int
    height: int


class Transform:
    def __init__(self, other=None, *, hflip=0, vflip=0, transpose=0):
        self.hflip, self.vflip, self.transpose = hflip, vflip, transpose
        if other is not None:
            vars(self).update(vars(other))

    def __str__(self):
        return str(vars(self))


class ColorSpace:
    YcbcrEncoding = SimpleNamespace(Null="none")
    Range = SimpleNamespace(Full="full")

    def __init__(self, other):
        self.primaries = self.transferFunction = other if isinstance(other, str) else other.primaries
        self.ycbcrEncoding, self.range = "none", "full"

    def __str__(self):
        return self.primaries

    @classmethod
    def _named(cls, name):
        return cls(name)

    Raw = partialmethod(_named, "Raw")
    Rec709 = partialmethod(_named, "Rec709")
    Smpte170m = partialmethod(_named, "Smpte170m")
    Sycc = partialmethod(_named, "Sycc")


@dataclass(frozen=True)
class ControlId:
    name: str
    type: str = "number"


class FrameBuffer:
    Plane = SimpleNamespace

    def __init__(self, planes):
        self.planes, self.shows = planes, None
        self.metadata = SimpleNamespace(status=FrameMetadata.Status.Success)


class Request:
    Status = _enum("Pending Complete Cancelled")

    def __init__(self, cookie):
        self.cookie, self.buffers = cookie, {}
        self.reuse()

    def reuse(self):
        self.status, self.controls, self.metadata = self.Status.Pending, {}, {}

    def add_buffer(self, stream, buffer):
        self.buffers[stream] = buffer

    def set_control(self, control, value):
        self.controls[control] = value


class CameraManager:
    def __init__(self):
        self.cameras = []
        self.event_fd = os.eventfd(0, os.EFD_NONBLOCK)
        self._completed = deque()

    @staticmethod
    @cache
    def singleton():
        return CameraManager()

    def complete(self, request):
        request.status = Request.Status.Complete
        self._completed.append(request)
        os.eventfd_write(self.event_fd, 1)

    def get_ready_requests(self):
        with suppress(BlockingIOError):
            os.eventfd_read(self.event_fd)
        return [self._completed.popleft() for _ in range(len(self._completed))]


PixelFormat = str
SensorConfiguration = SimpleNamespace
CameraConfiguration = SimpleNamespace(Status=_enum("Valid Adjusted Invalid"))
ControlType = SimpleNamespace(Rectangle="rectangle", Size="size")
FrameMetadata = SimpleNamespace(Status=_enum("Success Error Cancelled"))
Orientation = _enum([f"Rotate{angle}{mirror}" for mirror in ("", "Mirror") for angle in (0, 90, 180, 270)])
StreamRole = _enum("Raw StillCapture VideoRecording Viewfinder")
controls = SimpleNamespace(
    **{
        name: ControlId(name)
        for name in ("ExposureTime", "ExposureTimeMode", "AnalogueGain", "AnalogueGainMode")
    },
    AfModeEnum=_enum("Manual Auto Continuous"),
    AfRangeEnum=_enum("Normal Macro Full"),
    AfStateEnum=_enum("Idle Scanning Focused Failed"),
    AfTriggerEnum=_enum("Start Cancel"),
    draft=SimpleNamespace(NoiseReductionModeEnum=_enum("Off Fast HighQuality Minimal")),
)
properties = SimpleNamespace(
    draft=SimpleNamespace(ColorFilterArrangementEnum=_enum("RGGB GRBG GBRG BGGR RGB MONO"))
)
_libcamera = sys.modules[__name__]
