"""Opens local pages in headless Chromium, and says what is wrong with them.

with chromium() as browser:
    visit = browser.visit(path, width=360)
    assert visit.faults == []
"""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")

PHONE, DESKTOP = 360, 1200

_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_BROKEN_IMAGES = """async () => {
    const images = [...document.images];
    images.forEach(image => image.loading = "eager");
    await Promise.allSettled(images.map(image => image.decode()));
    return images.filter(image => !image.naturalWidth).map(image => image.src.slice(0, 200));
}"""
_SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@dataclass(frozen=True)
class Visit:
    """What a page and its frames did."""

    broken_images: list[str]
    script_errors: list[str]
    # In pixels.
    sideways_scroll: int
    # They were blocked.
    remote_requests: list[str]

    @property
    def faults(self):
        return [f"{name}: {found}" for name, found in vars(self).items() if found]


class Browser:
    def __init__(self, browser):
        self._browser = browser

    @contextmanager
    def page(self, width=PHONE, *, dark=False, scale=1, remote_requests=None):
        """A blank Playwright page that cannot reach the network."""
        blocked = [] if remote_requests is None else remote_requests

        def block(route):
            blocked.append(route.request.url)
            route.abort()

        with self._browser.new_context(
            viewport={"width": width, "height": 740},
            color_scheme="dark" if dark else "light",
            device_scale_factor=scale,
        ) as context:
            context.route(lambda url: url.startswith(("http:", "https:")), block)
            yield context.new_page()

    def visit(self, path, width=PHONE, *, dark=False, screenshot=None, scale=1):
        errors, remote = [], []
        with self.page(width, dark=dark, scale=scale, remote_requests=remote) as page:
            page.on("pageerror", lambda error: errors.append(str(error)))
            page.goto(Path(path).resolve().as_uri())
            # A lazy frame that is out of sight has no document yet.
            frames = [frame for frame in page.frames if frame.url]
            broken = [source for frame in frames for source in frame.evaluate(_BROKEN_IMAGES)]
            sideways = max(frame.evaluate(_SIDEWAYS) for frame in frames)
            if screenshot:
                page.screenshot(path=screenshot, full_page=True)
        return Visit(broken, errors, sideways, remote)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        try:
            yield Browser(browser)
        finally:
            browser.close()
