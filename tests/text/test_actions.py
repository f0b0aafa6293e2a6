import pytest

from treeaccept.text.actions import actions_in, actions_of_tool, only_reads


@pytest.mark.parametrize(
    ("text", "tool", "fits"),
    [
        ("Shall I cancel it?", "orders.cancel", True),
        ("Отменить заказ?", "orderCancel", True),
        ("I will add two bags", "update_booking", True),
        ("I will change it", "exchange_items", True),
        ("I can refund you", "create_refund", True),
        ("I will transfer you", "transfer_to_human_agents", True),
        ("I will pay it", "transfer_to_human_agents", False),
        ("I will pay it", "transferToAccount", True),
        ("Your order and booking", "place_order", False),
        ("I will change it", "cancel_order", False),
    ],
)
def test_a_text_speaks_of_a_tools_work(text, tool, fits):
    assert bool(actions_in(text) & actions_of_tool(tool)) == fits


def test_which_tools_only_read():
    assert all(map(only_reads, ["get_order", "mcp__shop__findUser", "order_status", "file_search", "refund_policy"]))
    assert not any(map(only_reads, ["update_search", "check_in", "process_order", "book_new_flight", ""]))
