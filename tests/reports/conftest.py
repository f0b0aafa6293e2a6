import shutil
from contextlib import ExitStack
from functools import cache

import pytest

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def tabs():
    """A page with scripts and one without, made on demand. Making one takes longer than most tests do.

    Playwright holds this thread's event loop while it runs, so it cannot stay for the tests of other modules.
    """
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield cache(lambda has_scripts: browser.new_page(offline=True, java_script_enabled=has_scripts))


@pytest.fixture
def visit(tabs):
    """Opens a file anew, 1280 px wide unless told. The page must ask for nothing else and complain of nothing."""
    files, events = [], []

    def on_request(request):
        if not request.url.startswith(tuple(files)):
            events.append(request.url)

    def on_complaint(event):
        events.append(event)

    listeners = {"request": on_request} | dict.fromkeys(("console", "pageerror", "dialog"), on_complaint)
    with ExitStack() as undo:

        def visit(file, fragment="", width=1280, height=800, has_scripts=True):
            page = tabs(has_scripts)
            if not files:
                page.set_default_timeout(10_000)
                undo.callback(page.emulate_media, media="null", color_scheme="light")
                for name, listener in listeners.items():
                    page.on(name, listener)
                    undo.callback(page.remove_listener, name, listener)
            files.append(file.as_uri())
            page.set_viewport_size({"width": width, "height": height})
            page.goto(f"{file.as_uri()}?{len(files)}{fragment}")  # with only another fragment it would not load
            return page

        yield visit
    assert events == []


@pytest.fixture
def report(visit, workspace):
    """Opens the HTML report of these turns."""

    def report(turns, fragment="", **settings):
        done = workspace.run("--report", "report.html", turns=turns)
        assert done.exit_code in (0, 1), done.output
        return visit(workspace.root / "report.html", fragment, **settings)

    return report
