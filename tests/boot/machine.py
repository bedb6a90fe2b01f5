"""The emulated box: qemu, its screen and keyboard, and the agent inside it."""

import base64
import json
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from PIL import Image

TIMEOUT = 600  # seconds: a boot takes under a minute, and five on a busy machine
UNIT = "clever-companion"


def wait_until(condition, what, timeout=TIMEOUT):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, f"waited {timeout} s in vain for {what}"
        time.sleep(0.3)


class Connection:
    """Lines of JSON, to and from one of qemu's sockets."""

    def __init__(self, path):
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(TIMEOUT)
        wait_until(lambda: self._socket.connect_ex(str(path)) == 0, "qemu to start", 30)
        self._lines = self._socket.makefile("rb")

    def send(self, message):
        self._socket.sendall(json.dumps(message).encode() + b"\n")

    def receive(self):
        line = self._lines.readline()
        assert line, "qemu has ended"
        return json.loads(line)


class Machine:
    """One boot of the disk in `folder`. The end of the `with` block pulls the plug.

    `name` is that of its logs. With `panel`, the touchscreen is there before the app starts.
    """

    def __init__(self, folder, name, size, *, panel, pi=False):
        self.folder, self.name, self.size = folder, name, size
        self._options = [f"test.panel={size[0]}x{size[1]}"] * panel + ["test.pi"] * pi

    def __enter__(self):
        self._sockets = tempfile.TemporaryDirectory()  # a socket's path must be short
        self._qemu = subprocess.Popen(self._command(), cwd=self.folder, stdin=subprocess.DEVNULL)
        try:
            self._monitor = Connection(f"{self._sockets.name}/monitor")
            self._agent = Connection(f"{self._sockets.name}/agent")
            self._monitor.receive()
            self._tell_qemu("qmp_capabilities")
            assert self._agent.receive() == "ready"
        except BaseException:
            self.pull_the_plug()
            raise
        return self

    def __exit__(self, kind, error, traceback):
        if isinstance(error, Exception) and self.is_on():
            with suppress(OSError, AssertionError):
                self.save_screen("failed")
                self.journal()
        self.pull_the_plug()

    def is_on(self):
        return self._qemu.poll() is None

    def pull_the_plug(self):
        """The system loses whatever it has not written to its disk."""
        self._qemu.kill()
        self._qemu.wait()
        self._sockets.cleanup()

    def ask(self, *request):
        """Call a method of the agent."""
        self._agent.send(request)
        return self._agent.receive()

    def shell(self, command):
        status, output, errors = self.ask("shell", command)
        assert status == 0, f"{command} ended with status {status}: {output}{errors}"
        return output.strip()

    def write(self, path, content):
        self.ask("write", str(path), base64.b64encode(content).decode())

    def unit(self, name):
        """Return a property of the app's unit."""
        return self.shell(f"systemctl show --value --property={name} {UNIT}")

    def await_ready(self):
        wait_until(lambda: self.unit("SubState") == "running", "the app to report READY")

    def journal(self):
        """Return the log of this boot, as the build guide has it sent, and keep a copy."""
        text = self.shell(f"journalctl --sync; journalctl -b -u {UNIT} -o short-monotonic")
        (self.folder / f"{self.name}-journal.txt").write_text(text + "\n")
        return text

    def screen(self):
        """Return what the display shows."""
        path = Path(self._sockets.name) / "screen.ppm"
        self._tell_qemu("screendump", filename=str(path))
        with Image.open(path) as picture:
            return picture.convert("RGB")

    def save_screen(self, name):
        self.screen().save(self.folder / f"{name}.png")

    def press_keys(self, *keys):
        self._tell_qemu("send-key", keys=[{"type": "qcode", "data": key} for key in keys])

    def _tell_qemu(self, command, **arguments):
        self._monitor.send({"execute": command, "arguments": arguments})
        while "event" in (reply := self._monitor.receive()):
            pass
        assert "return" in reply, reply

    def _command(self):
        kernel, initrd = (max(self.folder.glob(f"root/boot/{name}-*")) for name in ("vmlinuz", "initrd.img"))
        command_line = ["root=/dev/vda rw console=tty1 console=ttyS0 mitigations=off", *self._options]
        return [
            "qemu-system-x86_64",
            # KVM can be there and not work, as in a virtual machine. numpy needs at least this processor.
            *("-accel", "tcg,thread=multi", "-cpu", "Nehalem", "-smp", "2", "-m", "2048"),
            *("-nic", "none", "-display", "none", "-vga", "none", "-no-reboot"),
            *("-device", "virtio-gpu-pci,xres={},yres={}".format(*self.size)),
            *("-device", "qemu-xhci", "-device", "usb-kbd"),
            *("-kernel", kernel, "-initrd", initrd, "-append", " ".join(command_line)),
            *("-drive", "file=disk.img,format=raw,if=virtio", "-serial", f"file:{self.name}-console.txt"),
            *("-qmp", f"unix:{self._sockets.name}/monitor,server=on,wait=off"),
            *("-chardev", f"socket,id=agent,path={self._sockets.name}/agent,server=on,wait=off"),
            *("-device", "virtio-serial-pci", "-device", "virtserialport,chardev=agent,name=agent"),
        ]
