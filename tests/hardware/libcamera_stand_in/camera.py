"""libcamera's `Camera`: configuration, the queue of requests, and the thread that fills them."""

import mmap
import threading
import time
from collections import deque
from types import SimpleNamespace

import cv2
import numpy as np

from tests.hardware.libcamera_stand_in.bindings import (
    CameraConfiguration,
    ControlId,
    ControlType,
    Rectangle,
    Request,
    Size,
)
from tests.hardware.libcamera_stand_in.sensor import LEAST_GAIN, MODES, MOST_GAIN, Sensor

_FRAME_TIME = 0.002
_FRAMES_UNDER_WAY = 3  # a picture is delivered this many frames after its exposure
_RANGES = {
    "ExposureTime": (26, 220_000_000),
    "AnalogueGain": (LEAST_GAIN, MOST_GAIN),
    "FrameDurationLimits": (17_849, 220_000_000),
    **dict.fromkeys(("AwbEnable", "AeFlickerMode", "AeFlickerPeriod", "ColourGains"), (0, 1)),
    **dict.fromkeys(("ExposureTimeMode", "AnalogueGainMode", "NoiseReductionMode"), (0, 1)),
}
_LENS_RANGES = dict.fromkeys(("AfMode", "AfRange", "AfTrigger", "LensPosition"), (0, 15))


class Stream:
    configuration = None


class Configuration(list):
    sensor_config = None

    def at(self, index):
        return self[index]

    def validate(self):
        for stream in self:
            stream.stride = (stream.size.width * 3 // 64 + 1) * 64  # rows are padded
            stream.frame_size = stream.stride * stream.size.height
            stream.stream.configuration = stream
        return CameraConfiguration.Status.Valid


class Camera:
    """Tests set `held` for another program that has it, and `loose` for a cable that has come off."""

    def __init__(self, model, manager):
        self.id = f"/base/soc/i2c0mux/i2c@1/{model}@1a"
        self.sensor = Sensor()
        self.held = self.loose = False
        self._model, self._manager = model, manager
        self.mode = self._whole = max(MODES[model])
        self.properties = {ControlId("Model"): model, ControlId("ColorFilterArrangement"): 0}
        self._requests = deque()
        self._running = threading.Event()

    @property
    def controls(self):
        ranges = _RANGES | (_LENS_RANGES if self._model == "imx708" else {})
        limits = {ControlId(name): limit for name, limit in ranges.items()}
        limits[ControlId("ScalerCrop", ControlType.Rectangle)] = (
            Rectangle(*MODES[self._model][self.mode]),
        ) * 2
        return {key: SimpleNamespace(min=low, max=high, default=low) for key, (low, high) in limits.items()}

    def acquire(self):
        if self.held:
            raise RuntimeError("Failed to acquire camera: Device or resource busy")
        self.held = True

    def release(self):
        self.held = False

    def generate_configuration(self, roles):
        sizes = [Size(*size) for size in MODES[self._model]]
        formats = SimpleNamespace(pixel_formats=["SRGGB10_CSI2P"], sizes=lambda pixel_format: sizes)
        return Configuration(SimpleNamespace(formats=formats, stream=Stream()) for _ in roles)

    def configure(self, configuration):
        size = configuration.sensor_config.output_size
        self.mode = size.width, size.height

    def create_request(self, cookie):
        return Request(cookie)

    def queue_request(self, request):
        self._requests.append(request)

    def start(self, controls):
        self.sensor.restart()
        self._apply(controls)
        self._running.set()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self):
        self._running.clear()
        self._thread.join()
        self._requests.clear()

    def _apply(self, controls):
        self.sensor.apply({control.name: value for control, value in controls.items()})

    def _run(self):
        under_way = deque()
        while self._running.is_set():
            time.sleep(_FRAME_TIME)
            if self.loose or not self._requests:
                continue
            request = self._requests.popleft()
            self._apply(request.controls)
            began = time.monotonic_ns()
            picture, metadata = self.sensor.expose()
            under_way.append(
                (picture, metadata | {"SensorTimestamp": began + 1000 * metadata["ExposureTime"]})
            )
            picture, metadata = under_way.popleft() if len(under_way) > _FRAMES_UNDER_WAY else under_way[0]
            request.metadata = {ControlId(name): value for name, value in metadata.items()}
            self._fill(request, picture)
            self._manager.complete(request)

    def _fill(self, request, picture):
        stream, buffer = next(iter(request.buffers.items()))
        if buffer.shows is picture:
            return
        buffer.shows = picture
        layout = stream.configuration
        width, height = layout.size.width, layout.size.height
        picture = self._seen(picture, width / height)
        if layout.pixel_format == "BGR888":  # libcamera names the bytes from last to first
            picture = picture[..., ::-1]
        rows = cv2.resize(picture, (width, len(picture)), interpolation=cv2.INTER_NEAREST).reshape(
            len(picture), -1
        )
        with mmap.mmap(buffer.planes[0].fd, layout.frame_size) as memory:
            np.ndarray((height, layout.stride), np.uint8, memory)[:, : width * 3] = rows[
                np.arange(height) * len(rows) // height
            ]

    def _seen(self, picture, aspect):
        """Crop to the mode's view, and then to the stream's shape."""
        _, _, width, height = MODES[self._model][self.mode]
        width, height = min(width, height * aspect), min(height, width / aspect)
        left = round(picture.shape[1] * (1 - width / self._whole[0]) / 2)
        top = round(picture.shape[0] * (1 - height / self._whole[1]) / 2)
        return picture[top : picture.shape[0] - top, left : picture.shape[1] - left]
