"""The HTML report of an audit, in a real browser."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def cancelling(name, order, answer, result):
    call = {"name": "cancel_order", "arguments": {"order_id": order}, "result": result}
    return {"conversation": name, "system": "Help.", "user": "Cancel ORD-1001.", "answer": answer, "tool_calls": [call]}


CLEAN = [cancelling("good", "ORD-1001", "It is cancelled.", {"status": "cancelled"})]
FAULTY = [
    *CLEAN,
    *(cancelling(f"made-up-{n}", f"ORD-77{n}5", "I could not.", "Error: <b>no</b> such order") for n in range(4)),
    cancelling("claimed", "ORD-1001", "Your **order** has been cancelled.", "Error: it has shipped"),
]


@pytest.fixture
def audited(workspace, cli, visit):
    def audited(turns, fragment="", **settings):
        assert cli("audit", workspace.write("log.jsonl", turns), "--report", "audit.html").exit_code in (0, 1)
        return visit(workspace.root / "audit.html", fragment, **settings)

    return audited


def test_the_kinds_and_the_tool_errors_show_without_scripts(audited):
    page = audited(FAULTY, java_script_enabled=False)
    assert page.inner_text("h1") == "5 findings in 5 of 6 conversations"
    assert page.locator("#kinds .entry-head b").all_inner_texts() == ["claimed_action", "invented_argument"]
    assert page.inner_text("#tools .badge") == "5 errors in 6 calls"
    checks = page.inner_text("#checks")
    assert "judged 6 of 6 turns" in checks and "The same failing call is sent for the third time." in checks
    assert page.locator("#tools .quote").all_inner_texts() == ["4× <b>no</b> such order", "1× it has shipped"]


@pytest.mark.parametrize("width", [390, 1280])
def test_an_entry_opens_its_examples_with_the_value_marked(audited, width):
    page = audited(FAULTY, width=width)
    page.locator("a.entry", has_text="invented_argument").click()
    expect(page.locator("#findings li")).to_have_count(4)
    page.locator("#findings a").last.click()
    page.reload()
    expect(page.locator(".own .call mark.wrong")).to_have_text("ORD-7735")
    expect(page.locator(".own .call mark.wrong")).to_be_in_viewport()
    page.locator("#kinds .entry", has_text="claimed_action").click()
    expect(page.locator(".own .bubble mark.wrong")).to_contain_text("**order** has been cancelled")
    page.locator("#tools .entry").click()
    expect(page.locator(".own .errored")).to_contain_text("<b>no</b> such order")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_search_keeps_the_entries_whose_conversations_have_the_text(audited):
    page = audited(FAULTY)
    page.fill("#search", "made-up-2")
    expect(page.locator("#kinds .entry:visible")).to_have_count(1)
    expect(page.locator(".example-head")).to_contain_text("made-up-2")


def test_a_clean_log(audited):
    page = audited(CLEAN)
    assert page.inner_text("h1").startswith("No findings") and not page.is_visible("#explorer")
    expect(page.locator("#kinds")).to_contain_text("Nothing found by")
