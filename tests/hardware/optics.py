"""What the stand-ins for cameras share: automatic exposure as libcamera's, a tone curve, and mains flicker.

A scene is a picture of reflectances, with a camera's gamma. A brightness of 1 shows it as it is.
"""

import cv2
import numpy as np

GAMMA = 2.2
# libcamera's AGC lifts the mean luminance to 0.16, however far that burns out the highlights.
_TARGET = 0.16
MIDDLE_GREY = round(255 * _TARGET ** (1 / GAMMA))
_LINEAR = (np.arange(256) / 255) ** GAMMA
_LUMINANCE = np.array([0.114, 0.587, 0.299])
_READOUT = 0.018  # seconds from the first row to the last


def automatic_brightness(scene):
    """Return the brightness that automatic exposure settles on."""
    step = max(1, len(scene) // 36)
    light, brightness = _LINEAR[scene[::step, ::step]] + 1e-6, 1.0
    for _ in range(4):
        brightness *= _TARGET / (np.minimum(light * brightness, 1) @ _LUMINANCE).mean()
    return float(brightness)


def develop(scene, brightness):
    """Return the picture at a brightness, which may differ for blue, green and red."""
    tones = np.arange(256)[:, None, None] * (np.ones(3) * brightness) ** (1 / GAMMA)
    return cv2.LUT(scene, (tones + 0.5).clip(0, 255).astype(np.uint8))


def with_flicker(picture, depth, began, exposure, mains_hz=50):
    """Add a lamp's ripple as a rolling shutter sees it. Times are in seconds. Whole flickers even it out."""
    times = began + np.linspace(0, _READOUT, len(picture))
    ripple = depth * np.sinc(2 * mains_hz * exposure) * np.sin(4 * np.pi * mains_hz * times)
    rows = ((1 + ripple) ** (1 / GAMMA)).astype(np.float32)
    return (picture * rows[:, None, None] + 0.5).clip(0, 255).astype(np.uint8)
