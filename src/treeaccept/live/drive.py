"""Planned conversations, played side by side and saved as they finish."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path

from treeaccept.live.calling import Ask, run_until_stopped, side_by_side
from treeaccept.live.plan import PlannedConversation
from treeaccept.live.play import Result, play, questions
from treeaccept.live.recording import repeat_name, save_played
from treeaccept.logs.mapping import Paths

SAVE_EVERY = 10  # seconds; bounds what a killed process loses


@dataclass
class Drive:
    folder: Path
    planned: Sequence[PlannedConversation]  # the whole plan
    chosen: Sequence[PlannedConversation]  # what is played now
    paths: Paths
    results: list[Result] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)

    def run(
        self,
        target: AbstractAsyncContextManager[Ask],
        concurrency: int = 1,
        repeat: int = 1,
        progress: Callable[[int], None] | None = None,
    ) -> None:
        """What finished is saved however this ends. If nothing did, the earlier results stay as they were."""
        try:
            run_until_stopped(self._play_all(target, concurrency, repeat, progress))
        finally:
            self._save()

    async def _play_all(
        self,
        target: AbstractAsyncContextManager[Ask],
        concurrency: int,
        repeat: int,
        progress: Callable[[int], None] | None,
    ) -> None:
        save_at = 0.0  # at once, so that a file which cannot be written is told before the work is spent

        async def play_one(work: tuple[PlannedConversation, int]) -> None:
            nonlocal save_at
            planned, number = work
            async for result in play(planned, repeat_name(planned.id, number), ask, self.paths):
                self.results.append(result)
                if progress:
                    progress(1)
            if time.monotonic() > save_at:
                self._save()
                save_at = time.monotonic() + SAVE_EVERY

        async with target as ask:
            work = ((planned, number) for number in range(1, repeat + 1) for planned in self.chosen)
            await side_by_side(work, play_one, concurrency)

    def _save(self) -> None:
        if self.results:
            self.files = save_played(self.folder, self.planned, self.chosen, self.results + self._unanswered())

    def unplayed(self) -> list[PlannedConversation]:
        """The conversations that have come neither to their end nor to an error."""
        played = Counter(result["conversation"] for result in self.results)
        failed = {result["conversation"] for result in self.results if result.get("error")}
        return [c for c in self.chosen if played[c.id] < len(c.turns) and c.id not in failed]

    def _unanswered(self) -> list[Result]:
        """A wording that was not played would pass with the others of its row, so it is saved as a bare question."""
        texts = defaultdict(set)
        for planned in self.planned:
            for turn in planned.turns:
                texts[planned.scenario, turn.node, turn.family].add(turn.user)
        played = Counter(result["conversation"] for result in self.results)
        return [
            question
            for c in self.unplayed()
            if any(len(texts[c.scenario, turn.node, turn.family]) > 1 for turn in c.turns[played[c.id] :])
            for question in questions(c, c.id)[played[c.id] :]
        ]
