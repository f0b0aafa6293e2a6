"""The HTML report in a real browser."""

import re
import shutil
from pathlib import Path

import pytest
from support import FAMILIES, conversation, healthy, held, tree, turn

expect = pytest.importorskip("playwright.sync_api").expect

REPOSITORY = Path(__file__).parents[2]
SHARED = REPOSITORY.parent / "shared" / "data"
LOST = {"state": held(date=None)}
LOST_DATE = healthy(supplier=LOST, documents=LOST)


def cell(page, target, family="colloquial"):
    return page.locator(f'#grid .cell[aria-label^="{target}, {family}:"]')


def open_cell(page, target, family="colloquial"):
    cell(page, target, family).click()
    expect(page.locator("#detail h2")).to_have_text(f"{target} {family}")


def row_names(page):
    return page.locator("#grid tbody th")


def repeats(count, name="again", **changes):
    return [t for number in range(count) for t in conversation("colloquial", f"{name}-{number}", **changes)]


def add_second_tree(workspace):
    workspace.write("trees/other.yaml", tree(id="other"))
    return lambda turns, scenario: [
        t | {"scenario": scenario, "conversation": f"{scenario}-{t['conversation']}"} for t in turns
    ]


def test_the_first_screen_has_the_totals_the_scenarios_the_warnings_and_the_tasks(report, workspace):
    tagged = add_second_tree(workspace)
    chatter = [{"conversation": "chat", "user": "nice weather", "answer": "Yes."}]
    page = report([*tagged(LOST_DATE, "inventory"), *tagged(healthy(supplier=LOST), "other"), *chatter])
    assert page.title() == "Scenario acceptance: not accepted"
    for text in ("0 of 2 scenarios accepted", "✗ inventory", "✗ other", "1 of 33 turns not judged", "Fix first"):
        expect(page.get_by_text(text).first).to_be_in_viewport()
    expect(page.locator("#slots li")).to_have_text(["date 2"])  # what a later turn inherits is no new loss


def test_the_verdict_and_the_tasks_show_without_scripts(report):
    page = report(LOST_DATE, has_scripts=False)
    text = page.inner_text("body")
    assert "Not accepted" in text and "stock->supplier (colloquial): date 2020-03-31 was lost" in text
    assert "Scripts are blocked" in text


def test_failed_unjudged_and_never_asked_look_different_and_filter_apart(report):
    turns = [*healthy(aging={"intent": None}), *repeats(1, supplier=LOST)]
    page = report([t for t in turns if t["conversation"] != FAMILIES[3]])
    cells = {"failed": ("stock->supplier",), "unjudged": ("aging",), "unasked": ("documents", FAMILIES[3])}
    words = [cell(page, *place).locator("b").inner_text() for place in cells.values()]
    assert words == ["✗ 50% failed", "? not judged", "never asked"]
    looks = {cell(page, *place).evaluate("cell => getComputedStyle(cell).background") for place in cells.values()}
    assert len(looks) == 3
    for status, place in cells.items():
        page.select_option("#status", status)
        expect(cell(page, *place)).to_be_visible()
        expect(page.locator(f"#grid .cell:not(.{status})")).to_have_count(0)


def test_cells_are_shaded_by_their_failure_rate_and_can_be_sorted(report):
    page = report([*healthy(), *repeats(1, supplier=LOST), *repeats(6, "more", aging={"intent": "other"})])

    def green(target):
        colour = cell(page, target).evaluate("cell => getComputedStyle(cell).backgroundColor")
        return float(re.findall(r"[\d.]+", colour)[1])

    assert green("aging") < green("stock->supplier")
    page.select_option("#sort", "rate")
    expect(row_names(page).first).to_contain_text("aging")
    page.get_by_role("button", name="canonical").click()
    expect(row_names(page).first).to_have_text("stock")


def test_a_row_with_a_rate_passes_with_failures_and_one_with_too_few_samples_does_not(report, workspace):
    workspace.write(workspace.TREE, tree(pass_rate=0.8, aging={"min_samples": 50}))
    page = report([*healthy(), *repeats(8), *repeats(1, "bad", supplier=LOST)], "#status=failed")
    expect(cell(page, "stock->supplier")).to_have_text("✓ passed9 of 10")
    expect(page.locator("#detail .counts")).to_contain_text("90% pass (95% interval 60–98%); 80% must")
    page.select_option("#status", "unjudged")
    expect(cell(page, "aging")).to_have_text("? too few10 passed")


def test_a_step_that_is_asked_again_is_drawn_on_its_node(report, workspace):
    workspace.write(workspace.TREE, tree(supplier={"again": {"scope": ["date"]}}))
    page = report([*healthy(), turn("stock"), turn("supplier"), turn("supplier", **LOST)])
    page.click('#tree [data-id="supplier->supplier"]')
    expect(page.locator(".turn.own")).to_contain_text("lost here")


def test_the_other_filters(report):
    page = report(LOST_DATE + repeats(1, aging={"intent": "other"}))
    for control, value, cells in [("class", "edge_carryover_gap", 2), ("only", FAMILIES[3], 2)]:
        page.select_option(f"#{control}", value)
        expect(page.locator("#grid .cell")).to_have_count(cells)
        page.click("text=Clear the filters")
    page.click("#slots a")
    expect(row_names(page)).to_have_text(["stock->supplier"])


def test_a_finding_has_several_examples_and_each_is_a_whole_chat(report):
    page = report([*healthy(), *repeats(5, supplier=LOST)])
    open_cell(page, "stock->supplier")
    names = set()
    for number in (1, 2, 3):
        page.get_by_label(f"Example {number}").click()
        expect(page.get_by_label(f"Example {number}")).to_have_attribute("aria-current", "true")
        names.add(page.inner_text(".example-head .quiet"))
        expect(page.locator(".turn")).to_have_count(4)
        expect(page.locator(".turn.own .turn-head")).to_have_text("Turn 2supplier")
    assert len(names) == 3
    expect(page.locator(".slot")).to_have_text(["date 2020-03-31 given here", "date lost here, expected 2020-03-31"])
    expect(page.locator(".bubble.user mark.right")).to_have_text("2020-03-31")


def test_a_chat_has_each_call_with_its_result_or_error_and_no_id_is_rounded(report):
    big = 1234567890123456789
    calls = [
        {"name": "look_up", "arguments": {"id": big}, "result": {"parent": -big}},
        {"name": "find_supplier", "arguments": {"item": "Oak desk"}, "result": "Error: no such item"},
    ]
    page = report(healthy(supplier={"tool_calls": calls, "evidence": None, "state": held(batch=big)}))
    open_cell(page, "supplier")
    expect(page.locator(".own .call-name")).to_have_text(["look_up", "find_supplier"])
    expect(page.locator(".own .errored .outcome")).to_contain_text("Error: no such item")
    text = page.locator(".own").text_content()
    assert f"id{big}" in text and f"parent: {-big}" in text and f"batch: {big}" in text


def test_a_wrong_value_is_marked_where_it_stands(report):
    page = report(healthy(supplier={"state": held(date="2021-07-04"), "answer": "Northwood did, on 2021-07-04."}))
    open_cell(page, "stock->supplier")
    expect(page.locator(".own .bubble mark.wrong")).to_have_text("2021-07-04")


def test_a_long_chat_says_what_is_cut(report):
    chatter = [{"conversation": "extra", "user": f"and {number}", "answer": "Yes."} for number in range(50)]
    page = report([*healthy(), turn("stock"), *chatter, turn("supplier", **LOST), *chatter])
    open_cell(page, "stock->supplier")
    expect(page.locator(".chat .cut")).to_have_text(["Turns 2 to 22 are not shown", "Turns 58 to 102 are not shown"])
    expect(page.locator(".own mark.wrong")).to_be_in_viewport()


def test_lost_here_marks_the_first_of_a_step_that_was_asked_twice(report):
    twice = [turn("stock"), turn("supplier", **LOST), turn("supplier", **LOST), turn("documents", **LOST)]
    page = report(healthy() + twice)
    open_cell(page, "supplier->documents")
    expect(page.locator(".turn", has_text="lost here").locator(".turn-head")).to_have_text("Turn 2supplier")
    expect(page.locator(".turn.own .turn-head")).to_have_text("Turn 4documents")


def test_a_link_a_reload_and_back_all_work(report, visit, workspace):
    page = report(LOST_DATE)
    page.select_option("#status", "failed")
    open_cell(page, "supplier->documents")
    address = "#" + page.url.partition("#")[2]

    def assert_it_is_open():
        expect(page.locator("#detail h2")).to_have_text("supplier->documents colloquial")
        expect(page.locator("#detail h2")).to_be_in_viewport()
        expect(page.locator("#status")).to_have_value("failed")

    page.reload()
    assert_it_is_open()
    page.locator("#findings").get_by_role("link", name="stock->supplier").click()  # caused by
    expect(page.locator("#detail h2")).to_have_text("stock->supplier colloquial")
    page.go_back()
    expect(page.locator("#detail h2")).to_have_text("supplier->documents colloquial")
    page.go_back()
    page.go_back()
    expect(page.locator("#status")).to_have_value("")
    visit(workspace.root / "report.html", address)
    assert_it_is_open()


def test_a_stale_link_says_so(report):
    page = report(LOST_DATE, "#scenario=gone&row=gone&finding=9&example=x&sort=rate:gone")
    expect(page.locator("#detail h2")).to_have_text("stock->supplier colloquial")
    expect(page.locator("#stale")).to_contain_text("the scenario gone")
    page.evaluate("location.hash = 'row=stock&family=slang'")
    expect(page.locator("#stale")).to_contain_text("stock (slang)")
    expect(page.locator("#stale")).to_be_in_viewport()
    open_cell(page, "stock")
    expect(page.locator("#stale")).to_have_count(0)


def test_a_link_into_an_earlier_report_opens_the_same_finding_or_says_why_not(report):
    page = report([*healthy(), *repeats(2, supplier=LOST)], "#status=failed")
    open_cell(page, "stock->supplier")
    page.get_by_label("Example 2").click()
    address, other = "#" + page.url.partition("#")[2], repeats(3, "other", supplier={"state": held(warehouse=None)})
    page = report([*healthy(), *repeats(2, supplier=LOST), *other], address)
    expect(page.locator(".finding.chosen")).to_contain_text("date 2020-03-31 was lost")
    expect(page.locator(".example-head")).to_contain_text("again-1")
    expect(page.locator("#stale")).to_have_count(0)
    for turns, words in [
        ([*healthy(), *repeats(1, supplier=LOST)], "an example, which this report does not have"),
        ([*healthy(), *other], "a finding, which this report does not have"),
        (healthy(aging={"intent": "other"}), "stock->supplier (colloquial), which its filters now leave out"),
        (healthy(), "stock->supplier (colloquial), which its filters now leave out"),
    ]:
        page = report(turns, address, width=390)
        expect(page.locator("#stale")).to_contain_text(words)
        expect(page.locator("#stale")).to_be_in_viewport()


def test_a_link_with_no_family_opens_the_one_that_fares_worst(report):
    expect(report(LOST_DATE, "#row=stock->supplier").locator("#detail h2")).to_have_text("stock->supplier colloquial")


@pytest.mark.parametrize("width", [390, 1280])
def test_the_timings_have_a_card_in_which_no_word_or_number_is_broken(report, width):
    timed = [t | {"seconds": 12.5 if t["node"] == "aging" else 1, "tokens": 12_000} for t in LOST_DATE]
    page = report(timed, width=width)
    assert page.locator("#timings tr").nth(1).inner_text().split() == "aging 4 12.50 12.50 12,000 12,000".split()
    assert len({one.bounding_box()["height"] for one in page.locator("#timings tr:has(td), #timings td").all()}) == 1
    assert page.locator("#timings td").first.bounding_box()["height"] < 30  # one line
    assert page.locator(".timings").evaluate("table => table.scrollWidth <= table.clientWidth")


def test_the_proof_names_no_state_that_had_lost_the_value(report):
    turns = [
        turn("stock", given={}, **LOST),
        turn("aging", given={"date": "2020-03-31"}, **LOST),
        turn("supplier", **LOST),
    ]
    page = report(healthy() + turns, "#row=stock->supplier")
    assert "missing" in page.inner_text("#proof") and "not on this page" not in page.inner_text("#proof")


def test_a_cell_tells_its_own_failures_from_inherited_ones_and_the_cause_opens_in_the_same_chat(report):
    inherited = conversation("colloquial", "z-followed", supplier=LOST, documents=LOST)
    healed = repeats(4, supplier=LOST)  # these are the examples of the cause
    page = report([*healthy(), *healed, *inherited, *repeats(1, "own", documents=LOST)])
    expect(cell(page, "supplier->documents")).to_have_text("✗ 14% failed1 of 7 ↳ 1")
    open_cell(page, "supplier->documents")
    expect(page.locator("#findings .count")).to_have_text(["✗ 1", "↳ 1"])
    page.locator("#findings").get_by_role("link", name="stock->supplier").click()
    page.reload()
    expect(page.locator("#detail h2")).to_have_text("stock->supplier colloquial")
    expect(page.locator(".example-head")).to_contain_text("z-followed, turn 2")


def test_many_findings_are_grouped_by_slot_and_the_commonest_come_first(report):
    slots = [f"s{number}" for number in range(9)]
    turns = [
        turn("stock", conversation=f"c{first}") | {"given": dict.fromkeys(slots[first:], "v"), "state": {}}
        for first in range(9)
    ]
    page = report([*healthy(), *turns])
    open_cell(page, "stock")
    expect(page.locator(".group summary")).to_have_text([f"✗ {n + 1} s{n}" for n in reversed(range(9))])
    expect(page.locator(".finding:visible")).to_have_count(1)
    page.set_viewport_size({"width": 390, "height": 640})
    open_cell(page, "stock")
    for part in ("#detail h2", "#proof mark.wrong"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("width", [390, 1280])
def test_typing_key_by_key_keeps_the_results_on_the_screen(report, width):
    chatter = [{"conversation": f"talk-{n}", "user": f"limes and lemons {n}", "answer": "Yes."} for n in range(20)]
    page = report([*healthy(supplier=LOST | {"answer": "The Limehouse works did."}), *chatter], width=width)
    page.keyboard.press("/")
    for letter in "limehouse":
        page.keyboard.press(letter)
        for part in ("#search", "#matches", "#grid .cell >> nth=0"):
            expect(page.locator(part)).to_be_in_viewport()
    expect(page.locator(".chat mark.found").first).to_have_text("Limehouse")


def test_search_finds_what_the_page_shows_in_all_scenarios(report, workspace):
    tagged = add_second_tree(workspace)
    call = {"name": "find_supplier", "arguments": {"item": "Oak desk"}, "result": {"code": "Zebra (9)"}}
    other = healthy(supplier=LOST | {"tool_calls": [call]})
    page = report(tagged(LOST_DATE, "inventory") + tagged(other, "other"), "#scenario=inventory")
    page.keyboard.press("/")
    page.keyboard.type(
        "zebra (9",
    )
    expect(page.locator("#scenario")).to_have_value("other")
    expect(page.locator("#search")).to_have_value("zebra (9")
    expect(page.locator(".chat mark.found:visible")).to_be_in_viewport()
    page.select_option("#scenario", "inventory")  # it has no match, and stays chosen
    expect(page.locator("#matches")).to_contain_text("0 of 20 rows match. Also in other")
    page.select_option("#scenario", "other")
    for text in ("WAS LOST", "edge_carryover_gap", "Who supplied the item", "critical_edges_pass", "run.jsonl:"):
        page.fill("#search", text)
        expect(page.locator("#matches")).to_contain_text("Also in inventory")
    page.fill("#search", "nowhere at all")
    expect(page.locator("#detail")).to_have_text("Nothing matches.")


def test_a_task_opens_its_own_row(report):
    undeclared = [turn("aging", conversation="odd"), turn("documents", conversation="odd")]
    page = report([*healthy(), *conversation(FAMILIES[2], "x", supplier=LOST), *undeclared])
    for task, title in [
        ("was lost", f"stock->supplier {FAMILIES[2]}"),
        ("no such edge", "aging->documents colloquial"),
    ]:
        page.locator(".task", has_text=task).click()
        expect(page.locator("#detail h2")).to_have_text(title)
        expect(page.locator(".turn.own")).to_be_in_viewport()


def test_the_tree_shows_an_edge_that_passed_in_one_family_as_passed(report):
    page = report(conversation("canonical") + conversation("colloquial", supplier=LOST)[:2])
    looks = {
        edge: page.get_attribute(f'#tree [data-id="{edge}"]', "class") for edge in ("stock->aging", "stock->supplier")
    }
    assert looks == {"stock->aging": "passed", "stock->supplier": "failed primary chosen"}
    page.click('#tree [data-id="aging"]')
    expect(page.locator("#detail h2")).to_have_text("aging canonical")


def test_the_keyboard_reaches_the_grid_and_moves_in_it(report):
    page = report(LOST_DATE)
    for _ in range(25):
        if not page.locator("#grid .cell:focus").count():
            page.keyboard.press("Tab")
    for key, shown in [("ArrowDown", "supplier colloquial"), ("ArrowLeft", "supplier canonical")]:
        page.keyboard.press(key)
        expect(page.locator("#detail h2")).to_have_text(shown)


def test_light_and_dark(report):
    page = report(healthy())

    def is_dark():
        return int(page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0]) < 128

    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.click("#theme")
    page.reload()
    assert not is_dark()
    page.evaluate("localStorage.clear()")


def test_recorded_markup_is_shown_as_text(report):
    markup = "</script><!--<script>alert(1)</script><img src=x onerror=alert(1)> $data"
    call = {"name": markup, "arguments": {"__proto__": markup, markup: 1}, "result": markup}
    state = held(date=markup) | {"constructor": "x"}
    page = report(healthy(supplier={"answer": markup, "state": state, "tool_calls": [call]}))
    open_cell(page, "stock->supplier")
    assert markup in page.inner_text("#tasks") and page.inner_text(".own").count(markup) >= 6
    assert not page.locator("img").count()


def assert_nothing_is_clipped(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for part in (".grid-pane", ".chat", "#grid th", "#grid .cell"):
        assert page.locator(part).evaluate_all("parts => parts.every(part => part.scrollWidth <= part.clientWidth)")


@pytest.mark.parametrize("width", [390, 1280])
def test_row_names_and_the_marked_value_are_on_screen(report, width):
    page = report(LOST_DATE, width=width)
    cell(page, "documents", FAMILIES[3]).scroll_into_view_if_needed()
    expect(row_names(page).get_by_text("documents", exact=True)).to_be_in_viewport()
    open_cell(page, "stock->supplier")
    expect(page.locator(".own mark.wrong")).to_be_in_viewport(ratio=1)
    assert_nothing_is_clipped(page)


def test_a_phone_on_its_side_gives_the_chat_its_whole_height(report):
    page = report(LOST_DATE, width=844, height=390)
    open_cell(page, "stock->supplier")
    assert page.locator(".chat").bounding_box()["height"] > 350
    for part in (".own mark.wrong", "#proof mark.wrong"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_a_pack_explains_its_verdict_its_tasks_and_its_severities(visit, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(REPOSITORY / "examples/packs", tmp_path / "packs"))
    cli("run", "--report", "report.html")
    text = visit(Path("report.html").resolve()).inner_text("#overview")
    for words in ("nothing was accepted", "simplicity fails: Rename is hidden", "S3, a minor defect"):
        assert words in text


def test_many_families_fit_at_1280(report):
    families = [f"a_long_family_name_{number}" for number in range(9)]
    page = report(
        healthy() + [t | {"family": name} for name in families for t in conversation(name=name, supplier=LOST)]
    )
    assert_nothing_is_clipped(page)


def test_it_prints_whole(report):
    page = report(LOST_DATE)
    page.emulate_media(media="print", color_scheme="dark")
    for part in ("#index", "#detail", ".chat"):
        assert page.locator(part).evaluate("part => part.scrollHeight <= part.clientHeight + 1")
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(27, 31, 39)"
    assert not page.is_visible("#toolbar") and page.pdf().startswith(b"%PDF")


def test_a_failure_among_ten_thousand_rows_is_drawn(report, workspace):
    asked = tree()
    for number in range(1700):
        asked["nodes"][f"n{number}"] = {"role": "critical_child", "meaning": "More", "must_say": ["stock"]}
        asked["edges"].append({"from": "stock", "to": f"n{number}", "invariants": {"scope": ["date"]}})
    workspace.write(workspace.TREE, asked)
    page = report([*healthy(), turn("stock"), turn("stock", **LOST, given={}) | {"node": "n1699"}])
    assert page.locator("#grid .cell").count() == len(workspace.matrix()["scenarios"][0]["rows"]) > 10_000
    page.locator(".task", has_text="was lost").click()
    expect(cell(page, "stock->n1699")).to_be_in_viewport()
    expect(page.locator("#detail")).to_contain_text("lost here")


def test_a_journey_has_criteria_and_says_what_must_not_happen(visit, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(REPOSITORY / "examples/journeys", tmp_path / "journeys"))
    cli("run", "--report", "report.html")
    page = visit(Path("report.html").resolve())
    assert not re.search("node|edge", page.inner_text("body")) and "criterion" in page.inner_text("#grid thead")
    expect(cell(page, "cannot-sign-in", "journey")).to_contain_text("✓ did not happen")
    expect(page.locator("#detail")).to_contain_text("Opening A-1002 showed A-1001")


@pytest.mark.skipif(not SHARED.is_dir(), reason="the real logs are not here")
@pytest.mark.parametrize(
    ("log", "trees"),
    [
        ("multiwoz/augpt.jsonl", SHARED / "multiwoz/trees"),
        ("logs/tau_bench/airline.jsonl", REPOSITORY / "examples/airline/trees"),
    ],
    ids=["multiwoz", "airline"],
)
def test_real_logs_at_both_widths(visit, workspace, log, trees):
    workspace.run(SHARED / log, "--trees", trees, "--report", "report.html")
    file = workspace.root / "report.html"
    assert file.stat().st_size < 2_000_000
    for width in (390, 1280):
        page = visit(file, width=width)
        expect(page.locator(".task").first).to_be_in_viewport()
        failed = page.locator("#grid .cell.failed").all()
        assert failed
        for one in failed[:4]:
            one.click()
            expect(one).to_have_attribute("aria-current", "true")
            expect(page.locator(".own :is(mark.wrong, .flag):visible").first).to_be_in_viewport()
            assert_nothing_is_clipped(page)
