"""The machine's own Chromium, headless and cut off from all but 127.0.0.1."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

PROGRAM = shutil.which("chromium") or shutil.which("chromium-browser")
_FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@contextmanager
def launch():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=PROGRAM, args=_FLAGS)
