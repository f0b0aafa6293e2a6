"""Judging result files in one process, on all cores or on a Dask cluster. All give the same bytes."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from math import ceil
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from treeaccept.errors import InputError, refuse
from treeaccept.logs.loading import read_sources
from treeaccept.logs.log import Reader
from treeaccept.logs.source import Source
from treeaccept.logs.turn import Conversation

Progress = Callable[[int], None]  # is told how many more turns are done
WORTH_A_PROCESS = 1_000_000  # bytes; with half as much, starting it takes about what it saves
MOST_ON_WINDOWS = 61  # processes that one pool can wait for there
WAIT_FOR_A_WORKER = 30  # seconds; long enough for one to be restarted

_job: "Job[Any]"  # in a local worker
_turns_done: Any = None  # in a local worker: the counter that it shares with the parent


class Counts(Protocol):
    """What a job gives. Those of its parts add up in any order."""

    turns: int

    def add(self, other: Self) -> None: ...


Tally = TypeVar("Tally", bound=Counts)


class Job(NamedTuple, Generic[Tally]):
    judge: Callable[[Iterable[Conversation]], Tally]
    read: Mapping[str, str]
    format: str | None
    readers: Sequence[Reader] = ()  # the user's own

    def tally(self, sources: Sequence[Source], progress: Progress | None = None) -> Tally:
        conversations = read_sources(sources, self.read, self.format, self.readers)
        return self.judge(_told(conversations, progress) if progress else conversations)

    def tally_or_error(self, sources: Sequence[Source]) -> Tally | InputError:
        try:
            return self.tally(sources, _count_turns if _turns_done else None)
        except InputError as error:
            return error


def do_job(
    job: Job[Tally], sources: Sequence[Source], jobs: int | None, cluster: str | None, progress: Progress | None
) -> Tally:
    """By default, in as many processes as there are cores and as the input is worth."""
    if cluster:
        return _on_cluster(job, sources, cluster, progress)
    workers = jobs or min(_cores(), sum(source.size for source in sources) // WORTH_A_PROCESS)
    if sys.platform == "win32":
        workers = min(workers, MOST_ON_WINDOWS)
    parts = _parts(sources, workers) if workers > 1 and (jobs or _may_start_processes()) else [sources]
    if len(parts) < 2:
        return job.tally(sources, progress)
    from concurrent.futures import ProcessPoolExecutor, wait
    from multiprocessing import get_context

    context = get_context("fork" if _may_fork() else "spawn")
    counter, told = context.Value("q") if progress else None, 0
    with ProcessPoolExecutor(min(workers, len(parts)), context, _start_worker, (job, counter)) as pool:
        futures = [pool.submit(_tally_in_worker, part) for part in parts]
        while progress and counter and wait(futures, timeout=0.1).not_done:
            done = counter.value
            progress(done - told)
            told = done
        total: Tally = _total(future.result() for future in futures)
        return total


def _on_cluster(job: Job[Tally], sources: Sequence[Source], address: str, progress: Progress | None) -> Tally:
    """A part whose worker dies is judged again, and its one result counts once."""
    try:
        from distributed import Client
    except ImportError:
        raise refuse("--cluster", None, "needs Dask; install treeaccept with the extra `[dask]`") from None
    try:
        client: Any = Client(address, timeout=5, set_as_default=False)  # type: ignore[no-untyped-call]
        client.wait_for_workers(1, timeout=WAIT_FOR_A_WORKER)
    except (OSError, ValueError, RuntimeError):
        raise refuse(address, None, "no Dask scheduler with a worker answers there; check the address") from None
    with client:
        parts = _parts(sources, len(client.nthreads()), per_worker=4)
        futures = [client.submit(job.tally_or_error, list(part), pure=False) for part in parts or [[]]]

        def outcomes() -> Iterator[Tally | InputError]:
            for future in futures:
                outcome = _outcome_of(future, client, address)
                if progress and not isinstance(outcome, InputError):
                    progress(outcome.turns)
                yield outcome

        return _total(outcomes())


def _outcome_of(future: Any, client: Any, address: str) -> Any:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    try:
        while True:
            with suppress(TimeoutError):
                return future.result(timeout=1)
            client.wait_for_workers(1, timeout=WAIT_FOR_A_WORKER)
    except (OSError, CancelledError, KilledWorker):
        raise refuse(address, None, "has no worker left to finish the work; see the cluster's logs") from None


def _parts(sources: Sequence[Source], workers: int, per_worker: int = 1) -> list[Sequence[Source]]:
    """Big files are shared out by conversation; then the largest go first, each to the lightest part."""
    fair_share = max(1, sum(source.size for source in sources) / workers)
    pieces = []
    for source in sources:
        shards = max(1, min(source.most_shards, ceil(round(source.size / fair_share, 1))))
        pieces += [source._replace(shard=shard, shards=shards) for shard in range(shards)]
    parts: list[list[Source]] = [[] for _ in range(min(len(pieces), workers * per_worker))]
    loads = [0.0] * len(parts)
    for piece in sorted(pieces, key=lambda piece: -piece.size / piece.shards):
        lightest = loads.index(min(loads))
        parts[lightest].append(piece)
        loads[lightest] += piece.size / piece.shards + 1
    return [sorted(part) for part in parts]


def _total(outcomes: Iterable[Tally | InputError]) -> Tally:
    total: Tally | None = None
    errors = []
    for outcome in outcomes:
        if isinstance(outcome, InputError):
            errors.append(outcome)
        elif total is None:
            total = outcome
        else:
            total.add(outcome)
    if errors or total is None:
        raise min(errors, key=lambda error: (error.problems[0].path, error.problems[0].line or 0))
    return total


def _told(conversations: Iterable[Conversation], progress: Progress) -> Iterator[Conversation]:
    untold = 0
    for conversation in conversations:
        yield conversation
        untold += len(conversation.turns)
        if untold >= 500:
            progress(untold)
            untold = 0
    progress(untold)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _may_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1


def _may_start_processes() -> bool:
    """A spawned process imports the main module again, which only our own command is known to bear."""
    from multiprocessing import current_process

    return not current_process().daemon and (_may_fork() or "treeaccept.cli" in sys.modules)


def _start_worker(job: Job[Any], counter: Any) -> None:
    """The job comes with the process: a fork then takes even a check that cannot be pickled."""
    global _job, _turns_done
    _job, _turns_done = job, counter
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, and the parent tells of it
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed cannot tell its workers, which would wait for more work for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _tally_in_worker(sources: Sequence[Source]) -> Any:
    return _job.tally_or_error(sources)


def _count_turns(turns: int) -> None:
    with _turns_done.get_lock():
        _turns_done.value += turns
