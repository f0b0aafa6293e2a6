"""What a tool does: told before guessed."""

import pytest
from support import tree

import treeaccept
from treeaccept.dialogue.observation import observe
from treeaccept.dialogue.tools import guessed_tool
from treeaccept.logs.schemas import schemas_in
from treeaccept.logs.turn import Conversation, ToolCall, Turn


def observed(name="get_ride", user=None, **schema):
    turn = Turn("c", user=user, tool_calls=[ToolCall(name)], tools=schemas_in([{"name": name, **schema}]))
    conventions = treeaccept.load_project(needs_trees=False).rules.conventions
    return observe(Conversation("log", [turn]), conventions).observations[0]


def known(name="get_ride", **schema):
    tool = observed(name, **schema).calls[0].tool
    return tool.does, tool.known_by


@pytest.mark.parametrize(
    ("does", "names"),
    [
        (
            "read",
            "get_order mcp__shop__findUser orders.list order_status file_search web_search think get_update_history",
        ),
        ("write", "orderCancel book_flight email.send_email update_search get_or_create_user search_and_book"),
        (None, "select_seat check_in crm process_order join_waiting_list transfer_balance login execute-tool 取消"),
    ],
)
def test_a_name_tells_only_where_it_is_plain(does, names):
    assert {name: guessed_tool(name).does for name in names.split()} == dict.fromkeys(names.split(), does)


def test_which_tools_serve_the_agent():
    names = ["think", "mcp__x__sequentialthinking", "log_event", "log_expense", "calculate_refund", "get_log"]
    assert [name for name in names if guessed_tool(name).serves_agent] == names[:3]


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Books a taxi.", ("write", "schema")),
        ("Use this tool to reserve a car", ("write", "schema")),
        ("Searches for rides. Cancel them elsewhere.", ("read", "schema")),
        ("Find a ride and book it", (None, "schema")),
        ("Call a taxi to the given place", (None, "schema")),
        ("Returns the ride", ("read", "name")),
        ("Obtiene el viaje", ("read", "name")),
    ],
)
def test_a_description_comes_before_the_name(workspace, description, expected):
    assert known(description=description) == expected


def test_each_source_comes_before_the_next(workspace):
    schema = {"description": "Books a taxi.", "annotations": {"readOnlyHint": True}}
    assert known(**schema) == ("read", "schema")
    workspace.load(tree(supplier={"capability": "get_ride", "after": "stock"}))
    assert known(**schema) == ("read", "schema")
    workspace.load(tree(supplier={"capability": "get_ride", "confirm": True}))
    assert known(**schema) == ("write", "tree")
    workspace.write("treeaccept.yaml", "tools: {GetRide: {does: read}}")
    assert known(**schema) == ("read", "settings")


def test_the_language_may_be_told(workspace):
    assert observed(user="Отмените, пожалуйста, мой заказ").user.language.code == "ru"
    workspace.write("treeaccept.yaml", "language: en-GB")
    assert observed(user="Отмените, пожалуйста, мой заказ").user.language.code == "en"


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ("tools:\n  crm: read", "treeaccept.yaml:2: `crm` must be a map; write `crm: {does: read}`"),
        ("tools: [crm]", "`tools` must be a map; write each as"),
        ("tools: {crm: {does: reads}}", "`does` cannot be `reads`"),
        ("language: English", "`language` cannot be `English`; use one of"),
    ],
)
def test_a_slip_in_the_settings_is_told_with_its_mend(workspace, cli, settings, told):
    workspace.write("treeaccept.yaml", settings)
    assert told in cli("lint").stderr
