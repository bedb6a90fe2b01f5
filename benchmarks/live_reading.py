"""How soon settled dice are read, and what a still tray costs: `python -m benchmarks.live_reading`."""

import os
import statistics
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # one core, and numpy reads this as it loads

import cv2
import numpy as np

from companion.virtual_tray import VirtualTray
from training.reader.webcam import RATE, Webcam, decoded
from vision.reader import Reader, warm_up
from vision.reading import COLOURS, Picture
from vision.watcher import Watcher

INTERVAL, THROWS, SIZE = 1 / RATE, 30, (1280, 960)


def main() -> None:
    cv2.setNumThreads(1)
    warm_up()
    tray, webcam = VirtualTray(1, 0), Webcam(np.random.default_rng(1), SIZE[::-1], 0.012, 80)
    watcher = Watcher(Reader(tray.profile()))
    watcher.expect(COLOURS)

    def feed(picture: Picture, frame: int) -> tuple[bool, float]:
        """Enlarge, and add noise, shake and drift. Only the watcher's time counts."""
        noisy = decoded(webcam.film(cv2.resize(picture, SIZE)))
        start = time.process_time()
        return watcher.feed(noisy, frame * INTERVAL).reading is not None, time.process_time() - start

    delays, works, stills, frame = [], [], [], 0
    for _ in range(THROWS):
        tray.throw(COLOURS)
        pictures = [tray.capture().picture for _ in range(8)]
        for picture in (rolling for rolling in pictures if rolling is not pictures[-1]):
            feed(picture, frame := frame + 1)
        clock, work, read = 0.0, 0.0, False  # at worst the dice settle just after a frame
        while not read:
            clock = (clock // INTERVAL + 1) * INTERVAL + 1e-9
            read, seconds = feed(pictures[-1], frame := frame + 1)
            clock, work = clock + seconds, work + seconds
        delays.append(clock)
        works.append(work)
        stills += [feed(pictures[-1], frame := frame + 1)[1] for _ in range(10)]
    still = statistics.mean(stills)
    print(f"six dice, {SIZE[0]}×{SIZE[1]}, 15 frames a second, one core, {THROWS} throws")
    print(f"delay: median {1000 * statistics.median(delays):.0f} ms, worst {1000 * max(delays):.0f} ms")
    print(f"of which computing: {1000 * statistics.median(works):.0f} ms")
    print(f"a still but noisy tray: {1000 * still:.2f} ms a frame, {still / INTERVAL:.1%} of a core")


if __name__ == "__main__":
    main()
