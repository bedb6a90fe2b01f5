"""Helps to test what happens on other threads and in other processes."""

import subprocess
import time
from contextlib import contextmanager

from hardware.feed import CameraFeed, Pace

QUICK = Pace(frame=0.002, timeout=5, first_retry=0.01, slowest_retry=0.04, steady_light=0.05)


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


@contextmanager
def running(*command, **options):
    """A program that runs for the length of the block."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()  # A killed X server leaves its socket behind.


class Watched:
    """A running feed, with its latest frame and the kinds of all its faults."""

    def __init__(self, camera, pace=QUICK, **options):
        self.frame, self.count, self.faults = None, 0, []
        self.feed = CameraFeed(camera, self._note, self._note_fault, pace=pace, **options)

    def __enter__(self):
        self.feed.start()
        return self

    def __exit__(self, *error):
        self.feed.stop()

    def await_frames(self, count=1):
        goal = self.count + count
        eventually(lambda: self.count >= goal)

    def await_fault(self, kind):
        eventually(lambda: self.faults[-1:] == [kind])

    def _note(self, frame):
        self.frame = frame
        self.count += 1

    def _note_fault(self, fault):
        self.faults.append(fault and fault.kind)
