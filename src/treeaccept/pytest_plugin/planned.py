"""One test for each planned conversation."""

import asyncio
import inspect
from collections.abc import Callable, Iterable
from copy import deepcopy
from pathlib import Path
from typing import Any

import pytest

from treeaccept.api.live import whole_plan
from treeaccept.api.project import Project, load_project
from treeaccept.live.calling import CallFailed, Request
from treeaccept.live.function import Assistant
from treeaccept.live.play import Result, play
from treeaccept.model.errors import InputError
from treeaccept.model.plan import PlannedConversation
from treeaccept.pytest_plugin import PLAYED, project_root
from treeaccept.read.mapping import Paths


class Conversations(pytest.File):
    """Stands for a `conftest.py` that has the `assistant` fixture."""

    def collect(self) -> Iterable[pytest.Item]:
        return planned_tests(self)


class _Planned(pytest.Function):
    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def planned_tests(parent: pytest.Collector) -> list[pytest.Item]:
    try:
        project = load_project(project_root(parent.config))
        conversations = whole_plan(project).conversations
    except InputError as error:
        raise parent.CollectError(str(error)) from None
    tests: list[pytest.Item] = []
    for planned in conversations:
        last, turns = planned.turns[-1], list[Result]()
        name = f"test_conversation[{planned.id}-{last.node}-{last.family}]"
        tests.append(_Planned.from_parent(parent, name=name, callobj=_test_of(project, planned, turns)))
        tests[-1].stash[PLAYED] = {"planned": planned.id, "turns": turns}
    return tests


def _test_of(project: Project, planned: PlannedConversation, turns: list[Result]) -> Callable[..., None]:
    def test_conversation(assistant: Assistant) -> None:
        async def ask(request: Request) -> Any:
            try:
                reply = assistant(deepcopy(request))
                return await reply if inspect.isawaitable(reply) else reply
            except Exception as error:
                raise CallFailed(f"{type(error).__name__}: {error}") from None

        async def play_all() -> None:
            async for result in play(planned, planned.id, ask, Paths(project.config.read)):
                turns.append(result)

        turns.clear()
        asyncio.run(play_all())
        if faults := project.diagnose(turns):
            pytest.fail("\n".join([*faults, f"in the conversation {planned.title}"]), pytrace=False)

    return test_conversation
