"""Real Chromium at a phone's size, touched by a finger."""

import os
import shutil
from contextlib import contextmanager

import pytest

FLAGS = [
    "--no-sandbox",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
MIDDLE = """key => {
    const button = [...document.querySelectorAll("#targets button")].find(b => b.dataset.key === key);
    if (!button || !document.getElementById("veil").hidden) return null;
    button.scrollIntoView({ block: "nearest" });
    const box = button.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
}"""
FRAME = 'Number(document.getElementById("veil").hidden && document.getElementById("sheet").dataset.frame)'


@contextmanager
def launched():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()


class Tab:
    """`errors` collects what the page throws and what its policy blocks."""

    def __init__(self, party, context, wait=True):
        self.party, self.errors, self.requests = party, [], []
        self.page = context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda line: "Policy" in line.text and self.errors.append(line.text))
        self.page.on("request", lambda request: self.requests.append(request))
        self.page.goto(party.phones.address)
        if wait:
            self.wait()

    @classmethod
    def on_new_phone(cls, party, browser, size=(360, 640), density=1, **options):
        viewport = {"width": size[0], "height": size[1]}
        phone = {"is_mobile": True, "has_touch": True, "device_scale_factor": density}
        return cls(party, browser.new_context(viewport=viewport, **phone, **options))

    @property
    def frame(self):
        """The frame on the screen, or 0 while the line is down."""
        return self.page.evaluate(FRAME)

    @property
    def text(self):
        return self.page.text_content("#picture").replace("\n", " ")

    @property
    def excuse(self):
        return "" if self.frame else self.page.text_content("#why")

    def wait(self):
        """Run the table until this page shows the last frame that was sent to a phone like it."""
        token = self.page.evaluate('localStorage.getItem("token")')
        self.party.until(lambda: (sent := self.party.last_frame(token)) and sent == self.frame)

    def middle(self, key):
        return self.party.until(lambda: self.page.evaluate(MIDDLE, key))

    def tap(self, *keys):
        for key in keys:
            self.wait()
            before = self.frame
            self.page.touchscreen.tap(*self.middle(key))
            self.party.until(lambda before=before: self.frame > before)
        self.wait()
