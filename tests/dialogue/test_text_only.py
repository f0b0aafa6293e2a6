"""Fields and rows, read from the answer's own text."""

import pytest
from support import healthy, row


@pytest.fixture
def status(workspace, judge):
    workspace.write("treeaccept.yaml", "slots: {supplier: {aliases: [vendor, поставщик]}, date: {aliases: [issued]}}")

    def of(node, answer, **keys):
        return row(judge(healthy(**{node: {"answer": answer, "fields": None, "rows": None, **keys}})), node).status

    return of


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Supplier: Northwood\nBuyer: Acme", "pass"),
        ("- **Vendor:** Northwood.", "pass"),
        ("Northwood did.\n\n| Vendor | Buyer |\n|---|---|\n| Northwood | Acme |", "pass"),
        ("Northwood did.\n\n| Field | Value |\n|:--|--:|\n| Vendor | Northwood |\n| Buyer | Acme |", "pass"),
        ("Supplier: Acme\nBuyer: Northwood", "fail"),
        ("Buyer: Northwood", "fail"),
        ("Northwood supplied it.", "pass"),
    ],
)
def test_a_value_counts_only_under_its_own_label(status, answer, expected):
    assert status("supplier", answer) == expected


def test_an_alias_in_another_language(status):
    assert status("supplier", "Поставщик: Northwood; покупатель: Acme", user="А кто нам это поставил?") == "pass"


@pytest.mark.parametrize(
    "layout",
    [
        "Oak desk:\n\n| Invoice | Issued |\n|---|---|\n| A | {} |\n| B | {} |",
        "Oak desk has two.\n1. Invoice: A, date: {}\n2. Invoice: B, date: {}",
    ],
)
def test_order_is_read_from_tables_and_repeated_labels(status, layout):
    assert status("documents", layout.format("02.03.2020", "15.01.2020")) == "pass"
    assert status("documents", layout.format("15.01.2020", "02.03.2020")) == "fail"
