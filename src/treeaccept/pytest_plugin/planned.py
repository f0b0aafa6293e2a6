"""One test for each planned conversation."""

import asyncio
import inspect
import time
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
from treeaccept.pytest_plugin import PLAYED, USER_MODEL, USER_OPENAI, project_of
from treeaccept.tree.scenario import Scenario
from treeaccept.verdict.masked import shown_text

NAME = "test_planned_conversation"
MODEL_TIMEOUT = 60  # seconds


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
        if not any(map(_can_be_played, project.scenarios.values())):
            return []
        conversations = whole_plan(project).conversations
    except InputError as error:
        raise module.CollectError(str(error)) from None

    @pytest.mark.parametrize("planned", conversations, ids=_test_id)
    def test(assistant: Assistant, planned: PlannedConversation, request: pytest.FixtureRequest) -> None:
        if not callable(assistant):
            pytest.skip("`assistant` is no function; if it is not meant for treeaccept, set treeaccept_plan = false")
        url, model = map(request.config.getoption, (USER_OPENAI, USER_MODEL))
        if planned.goal and not (url and model):
            pytest.skip(f"a case with a goal needs {USER_OPENAI} URL and {USER_MODEL} NAME")
        play = Play(planned, project.rules, Paths(project.config.read))
        _play_through(play, assistant, url, model)
        getattr(request.node, PLAYED)["turns"] = play.turns
        if faults := project.diagnose(play.turns):
            pytest.fail("\n".join([*faults, f"in the conversation {planned.title}"]), pytrace=False)
        if play.user_failure:
            pytest.skip(shown_text(f"the user could not finish: {play.user_failure}", limit=300))

    setattr(module.obj, NAME, test)
    tests: list[Any] = list(module._genfunctions(NAME, test))
    assistants = len(tests) // len(conversations)  # one for each parameter of the fixture
    for item in tests:
        planned = item.callspec.params["planned"]
        setattr(
            item, PLAYED, {"scenario": planned.scenario, "planned": planned.id, "assistants": assistants, "turns": []}
        )
    return tests


def _can_be_played(scenario: Scenario) -> bool:
    return bool(scenario.wordings) or any(case.says or case.goal for case in scenario.cases.values())


def _test_id(planned: PlannedConversation) -> str:
    end = f"case-{planned.case}" if planned.case else f"{planned.turns[-1].node}-{planned.turns[-1].family}"
    return f"{planned.id}-{end}"


async def _speak(play: Play, url: str, model: str) -> None:
    from treeaccept.live.openai import completing

    async with completing(url, model, MODEL_TIMEOUT) as complete:
        await play.speak(complete)


def _play_through(play: Play, assistant: Assistant, url: str, model: str) -> None:
    """In the test's own thread, where the fixture was made, and outside any event loop: it may run its own."""

    async def awaited(reply: Awaitable[Any]) -> Any:
        return await reply

    with closing(asyncio.Runner(loop_factory=asyncio.new_event_loop)) as runner:
        while not play.is_over:
            if play.needs_model:
                runner.run(_speak(play, url, model))
                continue
            started = time.perf_counter()
            try:
                reply = assistant(deepcopy(play.request()))
                reply = runner.run(awaited(reply)) if inspect.isawaitable(reply) else reply
            except Exception as error:
                play.take_failure(CallFailed(f"{type(error).__name__}: {error}"))
            else:
                play.take_reply(reply, time.perf_counter() - started)
