"""The HTML report in a real browser."""

import shutil

import pytest
from support import FAMILIES, healthy, held, tree, turn

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
LOST = {"state": held(date=None)}
LOST_DATE = healthy(supplier=LOST, documents=LOST)


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def report(browser, workspace):
    """Opens the report of these turns. The page must ask for nothing and complain of nothing."""
    page, events = browser.new_page(offline=True), []
    page.on("request", lambda request: events.append(request.url))
    for complaint in ("console", "pageerror", "dialog"):
        page.on(complaint, lambda event: events.append(event))
    address = (workspace.root / "report.html").as_uri()

    def report(turns):
        assert workspace.run("--report", "report.html", turns=turns).exit_code in (0, 1)
        page.goto(address)
        return page

    yield report
    page.close()
    assert events == [address]


def cell(page, target, family="colloquial"):
    return page.locator(f'#grid button[aria-label^="{target}, {family}:"]')


def test_the_tree_and_the_grid_mark_every_status_without_colour(report, workspace):
    page = report(LOST_DATE)
    assert page.title() == "Scenario acceptance: not accepted"
    assert [page.locator(f"#tree {part}").count() for part in ("rect", "circle", ".primary")] == [4, 3, 5]
    assert page.locator("#tree .fail text").all_text_contents() == ["✗", "✗"]
    assert page.locator("#grid button").count() == len(workspace.matrix()["scenarios"][0]["rows"])
    marks = [cell(page, target).inner_text() for target in ("stock", "stock->supplier", "supplier->documents")]
    assert marks == ["✓ pass", "✗ fail", "✗ fail ↳"]


def test_a_cell_shows_the_conversation_and_where_the_slot_was_lost(report):
    page = report(LOST_DATE)
    cell(page, "supplier->documents").click()
    dates = page.locator("#detail tbody td:nth-child(4)").all_inner_texts()
    assert dates == ["2020-03-31 (given)", "✗ lost here\nexpected 2020-03-31", "—"]
    assert "got any paperwork" in page.inner_text("#detail")
    page.locator("#tree g", has_text="✓ aging").click()
    assert page.inner_text("#detail h2") == "aging (canonical): pass"
    assert page.locator("#tree .chosen text").text_content() == "✓ aging"


def test_filters(report):
    page = report(LOST_DATE)
    for control, value, cells in [
        ("status", "open", 2),
        ("defect", "edge_carryover_gap", 2),
        ("family", FAMILIES[3], 2),
    ]:
        page.select_option(f"#{control}", value)
        assert page.locator("#grid button").count() == cells
        page.select_option(f"#{control}", "")
    page.keyboard.press("/")
    page.keyboard.type("WAS LOST")
    assert page.locator("#grid button").count() == 2


def test_the_keyboard_reaches_the_grid_and_moves_in_it(report):
    page = report(LOST_DATE)
    for _ in range(15):
        if not page.locator("#grid :focus").count():
            page.keyboard.press("Tab")
    for key, shown in [("ArrowDown", "supplier (colloquial)"), ("ArrowLeft", "supplier (canonical)")]:
        page.keyboard.press(key)
        assert page.inner_text("#detail h2").startswith(shown)


def test_light_and_dark(report):
    page = report(healthy())

    def is_dark():
        return int(page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0]) < 128

    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.click("#theme")
    assert not is_dark()


def test_recorded_markup_is_shown_as_text(report):
    markup = "</script><!--<script>alert(1)</script><img src=x onerror=alert(1)> $data"
    page = report(healthy(supplier={"answer": markup, "state": held(date=markup) | {"constructor": "x"}}))
    assert markup in page.inner_text("#detail") and not page.locator("img").count()
    assert page.locator("#detail tbody tr:first-child td:nth-child(4) ~ td").all_inner_texts().count("—") == 3


def test_a_narrow_window_does_not_scroll_sideways(report):
    page = report(LOST_DATE)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_ten_thousand_rows_are_drawn_a_page_at_a_time(report, workspace):
    asked = tree()
    for number in range(1700):
        asked["nodes"][f"n{number}"] = {"role": "critical_child", "meaning": "More", "must_say": ["stock"]}
        asked["edges"].append({"from": "stock", "to": f"n{number}", "invariants": {"scope": ["date"]}})
    workspace.write(workspace.TREE, asked)
    page = report([*healthy(), turn("stock"), turn("stock", **LOST, given={}) | {"node": "n1699"}])
    assert len(workspace.matrix()["scenarios"][0]["rows"]) > 10_000 > 10 * page.locator("#grid button").count()
    page.click("#more")
    assert page.inner_text("#count").startswith("750 of 3407")
    page.fill("#search", "n1699")
    cell(page, "stock->n1699").click()
    assert "lost here" in page.inner_text("#detail")
