"""The test's hands in the booted system: it takes requests from a serial port, as lines of JSON.

It starts before the app, with the devices that the kernel's command line asks for.
"""

import base64
import json
import subprocess
import time
from pathlib import Path

from tests.boot.guest.panel import Panel

PORT = Path("/dev/virtio-ports/agent")


class Agent:
    def __init__(self):
        self._panel = None

    def shell(self, command):
        done = subprocess.run(["bash", "-c", command], capture_output=True, text=True, errors="replace")
        return done.returncode, done.stdout, done.stderr

    def write(self, path, content):
        draft = Path(f"{path}.new")
        draft.write_bytes(base64.b64decode(content))
        draft.replace(path)

    def plug_panel(self, width, height):
        subprocess.run(["modprobe", "-a", "uinput", "evdev"], check=True)
        self._panel = Panel(width, height)
        subprocess.run(["udevadm", "settle"], check=True)

    def unplug_panel(self):
        self._panel.unplug()

    def tap(self, x, y):
        self._panel.tap(x, y)


def main():
    options = dict(word.partition("=")[::2] for word in Path("/proc/cmdline").read_text().split())
    agent = Agent()
    if "test.pi" in options:
        subprocess.run([Path(__file__).with_name("pass_for_a_pi.sh")], check=True)
    if "test.panel" in options:
        agent.plug_panel(*map(int, options["test.panel"].split("x")))
    while not PORT.exists():
        time.sleep(0.1)
    with PORT.open("r+b", buffering=0) as port, open(port.fileno(), "rb", closefd=False) as lines:
        subprocess.run(["systemd-notify", "--ready"], check=True)
        answer = "ready"
        while True:
            unsent = json.dumps(answer).encode() + b"\n"
            while unsent:
                unsent = unsent[port.write(unsent) :]
            name, *arguments = json.loads(lines.readline())
            answer = getattr(agent, name)(*arguments)


if __name__ == "__main__":
    main()
