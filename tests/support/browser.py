"""A pytest plugin: real Chromium on the live server, and the checks that every page must pass."""

import asyncio
import functools
import inspect
import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.conf import settings
from django.test import Client
from playwright._impl import _sync_base
from playwright.sync_api import sync_playwright

WIDE = {"width": 1280, "height": 860}
NARROW = {"width": 375, "height": 740}

# The headless shell draws the same pages, and opens one in a quarter of the time.
_PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]

# Emptied after each test by `page_coverage`.
checked_paths = []

_AXE_FINDINGS = """async (options) => (await axe.run({iframes: false, resultTypes: ["violations"], ...options}))
  .violations.filter(({impact}) => ["serious", "critical"].includes(impact))
  .flatMap(({id, nodes}) => nodes.slice(0, 3).map((node) => `${id}: ${node.html} ${node.failureSummary}`))"""
_OVERFLOWING = """() => document.documentElement.scrollWidth <= innerWidth ? [] :
  ["the page", ...[...document.querySelectorAll("body *")]
    .filter((element) => element.getBoundingClientRect().right > innerWidth)
    .slice(0, 4).map((element) => element.cloneNode().outerHTML)]"""


def check_page(page, name=None, *, frame=None):
    """Fails on a serious axe-core finding in either theme, on overflow at 375 px, or on a console error.

    It looks inside no frame but `frame`, which is then checked in the page's place.
    With SCREENSHOTS set to a folder, it also saves the page there: wide, dark and narrow.
    """
    document = frame or page
    page.wait_for_load_state()
    name = name or re.sub(r"\W+", "-", urlsplit(page.url).path).strip("-")[:80] or "landing"
    checked_paths.append(urlsplit(page.url).path)
    document.evaluate(AXE_SCRIPT)
    faults = document.evaluate(_AXE_FINDINGS, {})
    _screenshot(page, f"{name}-wide")
    page.emulate_media(color_scheme="dark")
    # The themes differ in nothing but colour.
    faults += document.evaluate(_AXE_FINDINGS, {"runOnly": ["color-contrast", "link-in-text-block"]})
    _screenshot(page, f"{name}-dark")
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(NARROW)
    faults += [f"wider than a phone: {element}" for element in document.evaluate(_OVERFLOWING)]
    faults += document.evaluate(_AXE_FINDINGS, {"runOnly": ["scrollable-region-focusable"]})
    _screenshot(page, f"{name}-narrow")
    page.set_viewport_size(WIDE)
    faults += page.context.errors
    page.context.errors.clear()
    assert not faults, "\n".join([page.url, *faults])


def check_response(page, response, name=None):
    """`check_page` for an answer from Django's test client: for a page that needs other settings or a failure."""
    path = response.request["PATH_INFO"]
    answer = {"status": 200, "headers": dict(response.headers), "body": response.content}
    page.route("**/*", lambda route: route.fulfill(**answer), times=1)
    page.goto(path)
    check_page(page, name)


@contextmanager
def launched_chromium():
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    _keep_the_event_loop_inside_playwright()
    with sync_playwright() as playwright:
        asyncio._set_running_loop(None)
        # With none on PATH, Playwright uses its own, or says how to install that.
        yield playwright.chromium.launch(executable_path=program)
        asyncio._set_running_loop(playwright._loop)
    asyncio._set_running_loop(None)


def new_page(browser, url, user=None, **options):
    """A page in a browser profile of its own, where `goto` takes a path."""
    context = browser.new_context(**{"base_url": url, "viewport": WIDE, "reduced_motion": "reduce", **options})
    context.errors = []
    context.on("console", lambda message: _note_console_error(context, message))
    context.on("weberror", lambda event: context.errors.append(f"script: {event.error}"))
    if user:
        client = Client()
        client.force_login(user)
        name = settings.SESSION_COOKIE_NAME
        context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": url}])
    return context.new_page()


@pytest.fixture(scope="session")
def browser():
    with launched_chromium() as chromium:
        yield chromium


@pytest.fixture
def open_page(browser, live, db):
    """`open_page()` is a visitor's, `open_page(user, locale="zh-CN")` that of someone who just signed in."""
    yield lambda user=None, url=live.url, **options: new_page(browser, url, user, **options)
    for context in browser.contexts:
        context.close()


@pytest.fixture
def page(open_page, owner):
    return open_page(owner)


def _note_console_error(context, message):
    """Chromium reports breaches of the content security policy here, and assets that failed to load."""
    refused_page = "status of 4" in message.text and "/static/" not in message.location["url"]
    if message.type == "error" and not refused_page:
        context.errors.append(f"console: {message.text} {message.location['url']}")


def _screenshot(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.evaluate("scrollTo(0, 0)")
        # Hiding the caret would take an inline style, which the policy forbids.
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True, caret="initial")


@functools.cache
def _keep_the_event_loop_inside_playwright():
    """Playwright leaves its event loop marked as running between calls, and then both Django's ORM and
    `asyncio.run` refuse to work in this thread. Mark it for the length of each call only.
    """

    def marking(method):
        @functools.wraps(method)
        def call(self, *args, **kwargs):
            waiter = getattr(self, "_event", self)
            outside = asyncio._get_running_loop()
            asyncio._set_running_loop(getattr(waiter, "_sync_base", waiter)._loop)
            try:
                return method(self, *args, **kwargs)
            finally:
                asyncio._set_running_loop(outside)

        return call

    classes = [_sync_base.SyncBase, _sync_base.EventInfo, _sync_base.EventContextManager]
    for cls in classes:
        classes.extend(cls.__subclasses__())
    for cls in set(classes):
        for name, member in list(vars(cls).items()):
            if isinstance(member, property):
                setattr(cls, name, member.getter(marking(member.fget)))
            elif inspect.isfunction(member) and (not name.startswith("_") or name in ("__enter__", "__exit__")):
                setattr(cls, name, marking(member))
