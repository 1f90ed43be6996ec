"""A real browser: the system's Chromium, driven by Playwright."""

import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    """By module, since Playwright keeps an event loop running that other tests' asyncio code would trip over."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not on PATH: install it with `apt-get install chromium`")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    tab = browser.new_page(viewport={"width": 1280, "height": 900})
    yield tab
    tab.close()
