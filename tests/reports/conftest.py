import shutil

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
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a file, 1280 px wide unless told. The page must ask for nothing else and complain of nothing."""
    pages, events = [], []

    def visit(file, fragment="", width=1280, height=800, **settings):
        page = browser.new_page(offline=True, viewport={"width": width, "height": height}, **settings)
        page.set_default_timeout(10_000)
        page.on("request", lambda request: request.url.startswith(file.as_uri()) or events.append(request.url))
        for complaint in ("console", "pageerror", "dialog"):
            page.on(complaint, lambda event: events.append(event))
        page.goto(file.as_uri() + fragment)
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.close()
    assert events == []


@pytest.fixture
def report(visit, workspace):
    """Opens the HTML report of these turns."""

    def report(turns, fragment="", **settings):
        done = workspace.run("--report", "report.html", turns=turns)
        assert done.exit_code in (0, 1), done.output
        return visit(workspace.root / "report.html", fragment, **settings)

    return report
