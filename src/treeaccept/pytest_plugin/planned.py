"""One test for each planned conversation."""

import asyncio
import inspect
from collections.abc import Awaitable
from contextlib import closing
from copy import deepcopy
from types import ModuleType
from typing import Any

import pytest

from treeaccept.errors import InputError
from treeaccept.live.calling import Assistant, CallFailed
from treeaccept.live.plan import PlannedConversation
from treeaccept.live.play import Play
from treeaccept.live.selection import whole_plan
from treeaccept.logs.mapping import Paths
from treeaccept.pytest_plugin import PLAYED, project_of

NAME = "test_planned_conversation"


class Conversations(pytest.Module):
    """Stands for a `conftest.py` that has the `assistant` fixture."""

    def _getobj(self) -> ModuleType:
        return ModuleType("conversations")

    def collect(self) -> list[pytest.Item]:
        return planned_tests(self)


def planned_tests(module: pytest.Module) -> list[pytest.Item]:
    """Made by pytest as a test of that module, so that its marks and its fixtures' parameters apply."""
    try:
        project = project_of(module.config)
        if not any(scenario.wordings for scenario in project.scenarios.values()):
            return []
        conversations = whole_plan(project).conversations
    except InputError as error:
        raise module.CollectError(str(error)) from None

    @pytest.mark.parametrize("planned", conversations, ids=lambda c: f"{c.id}-{c.turns[-1].node}-{c.turns[-1].family}")
    def test(assistant: Assistant, planned: PlannedConversation, request: pytest.FixtureRequest) -> None:
        if not callable(assistant):
            pytest.skip("`assistant` is no function; if it is not meant for treeaccept, set treeaccept_plan = false")
        play = Play(planned, Paths(project.config.read))
        _play_through(play, assistant)
        getattr(request.node, PLAYED)["turns"] = play.turns
        if faults := project.diagnose(play.turns):
            pytest.fail("\n".join([*faults, f"in the conversation {planned.title}"]), pytrace=False)

    setattr(module.obj, NAME, test)
    tests: list[Any] = list(module._genfunctions(NAME, test))
    assistants = len(tests) // len(conversations)  # one for each parameter of the fixture
    for item in tests:
        planned = item.callspec.params["planned"]
        setattr(
            item, PLAYED, {"scenario": planned.scenario, "planned": planned.id, "assistants": assistants, "turns": []}
        )
    return tests


def _play_through(play: Play, assistant: Assistant) -> None:
    """In the test's own thread, where the fixture was made, and outside any event loop: it may run its own."""

    async def awaited(reply: Awaitable[Any]) -> Any:
        return await reply

    with closing(asyncio.Runner(loop_factory=asyncio.new_event_loop)) as runner:
        while not play.is_over:
            try:
                reply = assistant(deepcopy(play.request()))
                reply = runner.run(awaited(reply)) if inspect.isawaitable(reply) else reply
            except Exception as error:
                play.take_failure(CallFailed(f"{type(error).__name__}: {error}"))
            else:
                play.take_reply(reply)
