"""Planned conversations, played side by side and saved as they finish."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path

from treeaccept.live.calling import Ask, side_by_side
from treeaccept.live.play import Result, play
from treeaccept.live.recording import save_played
from treeaccept.model.plan import PlannedConversation
from treeaccept.read.mapping import Paths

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
            asyncio.run(self._play_all(target, concurrency, repeat, progress))
        finally:
            self._save()

    async def _play_all(
        self,
        target: AbstractAsyncContextManager[Ask],
        concurrency: int,
        repeat: int,
        progress: Callable[[int], None] | None,
    ) -> None:
        saved_at = time.monotonic()

        async def play_one(work: tuple[PlannedConversation, int]) -> None:
            nonlocal saved_at
            planned, number = work
            async for result in play(planned, planned.id if number == 1 else f"{planned.id}.{number}", ask, self.paths):
                self.results.append(result)
                if progress:
                    progress(1)
            if time.monotonic() > saved_at + SAVE_EVERY:
                self._save()
                saved_at = time.monotonic()

        async with target as ask:
            work = ((planned, number) for number in range(1, repeat + 1) for planned in self.chosen)
            await side_by_side(work, play_one, concurrency)

    def _save(self) -> None:
        if self.results:
            self.files = save_played(self.folder, self.planned, self.chosen, self.results)
