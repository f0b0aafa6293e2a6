"""One test for each planned conversation."""

import asyncio
import inspect
from copy import deepcopy
from types import ModuleType
from typing import Any

import pytest

from treeaccept.errors import InputError
from treeaccept.live.calling import CallFailed, Request
from treeaccept.live.function import Assistant
from treeaccept.live.plan import PlannedConversation
from treeaccept.live.play import Result, play
from treeaccept.live.selection import whole_plan
from treeaccept.logs.mapping import Paths
from treeaccept.project import Project, load_project
from treeaccept.pytest_plugin import PLAYED, project_root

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
        project = load_project(project_root(module.config), needs_trees=False)
        if not any(scenario.wordings for scenario in project.scenarios.values()):
            return []
        conversations = whole_plan(project).conversations
    except InputError as error:
        raise module.CollectError(str(error)) from None

    @pytest.mark.parametrize("planned", conversations, ids=lambda c: f"{c.id}-{c.turns[-1].node}-{c.turns[-1].family}")
    def test(assistant: Assistant, planned: PlannedConversation, request: pytest.FixtureRequest) -> None:
        if not callable(assistant):
            pytest.skip("`assistant` is no function; if it is not meant for treeaccept, set treeaccept_plan = false")
        turns: list[Result] = []
        request.node.stash[PLAYED] = {"planned": planned.id, "turns": turns}
        asyncio.run(_play(project, planned, assistant, turns))
        if faults := project.diagnose(turns):
            pytest.fail("\n".join([*faults, f"in the conversation {planned.title}"]), pytrace=False)

    setattr(module.obj, NAME, test)
    return list(module._genfunctions(NAME, test))


async def _play(project: Project, planned: PlannedConversation, assistant: Assistant, turns: list[Result]) -> None:
    async def ask(request: Request) -> Any:
        try:
            reply = assistant(deepcopy(request))  # in the test's own thread, where the fixture was made
            return await reply if inspect.isawaitable(reply) else reply
        except Exception as error:
            raise CallFailed(f"{type(error).__name__}: {error}") from None

    async for result in play(planned, planned.id, ask, Paths(project.config.read)):
        turns.append(result)
