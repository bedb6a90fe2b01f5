"""Real WebKit, the engine of Safari, driven over WebDriver on a display of its own."""

import http.client
import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import closing, contextmanager, suppress

import pytest

from tests.ui.web.browser import FRAME, MIDDLE
from tests.ui.web.party import LOOPBACK, free_port


@contextmanager
def launched(party):
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("WebKit's driver is not installed")
    port = free_port()
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    software = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}
    with subprocess.Popen(command, env=os.environ | software, start_new_session=True) as driver:
        try:
            yield Window(party, port)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)


class Window:
    def __init__(self, party, port):
        self.party, self._port, self._path = party, port, ""
        deadline = time.monotonic() + 60
        while not self._is_ready():
            assert time.monotonic() < deadline, "the driver did not start"
            time.sleep(0.1)
        session = self.ask("/session", capabilities={})
        self._path = f"/session/{session['sessionId']}"

    def ask(self, path, method="POST", **body):
        with closing(http.client.HTTPConnection(LOOPBACK, self._port, timeout=120)) as connection:
            connection.request(method, self._path + path, json.dumps(body) if method == "POST" else None)
            answer = connection.getresponse()
            value = json.load(answer)["value"]
        assert answer.status == 200, value
        return value

    def evaluate(self, expression, *arguments):
        return self.ask("/execute/sync", script=f"return {expression}", args=arguments)

    def click(self, x, y):
        move = {"type": "pointerMove", "x": round(x), "y": round(y)}
        actions = [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self.ask("/actions", actions=[{"type": "pointer", "id": "finger", "actions": actions}])

    def wait(self):
        # The driver can report a page as loaded before its scripts have run.
        token = self.party.until(lambda: self.evaluate('localStorage.getItem("token")'), 60)
        self.party.until(lambda: (sent := self.party.last_frame(token)) and sent == self.evaluate(FRAME), 60)

    def middle(self, key):
        return self.evaluate(f"({MIDDLE})(arguments[0])", key)

    def tap(self, *keys):
        for key in keys:
            self.wait()
            before = self.evaluate(FRAME)
            self.click(*self.middle(key))
            self.party.until(lambda before=before: self.evaluate(FRAME) > before)
        self.wait()

    def _is_ready(self):
        with suppress(OSError):
            return self.ask("/status", "GET")["ready"]
        return False
