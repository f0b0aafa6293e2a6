"""Files of turn results that we write, where a rerun replaces what it covers and keeps the rest."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path

from treeaccept.files import file_name, json_line, write_files
from treeaccept.live.plan import PlannedConversation
from treeaccept.live.play import Result
from treeaccept.logs.grouping import to_turn
from treeaccept.logs.records import line_records
from treeaccept.privacy import mask_credentials
from treeaccept.settings import DRIVE_SUFFIX

_PLAYED = re.compile(r"(.*-[0-9a-f]{10})(?:\.\d+)?")  # a planned conversation's id, and the number of a repeat


def repeat_name(planned_id: str, number: int) -> str:
    return planned_id if number == 1 else f"{planned_id}.{number}"


def rewritten(file: Path, is_stale: Callable[[str], bool], fresh: Iterable[Result]) -> bytes:
    """The file's new content, sorted so that reruns give small diffs."""
    records = [mask_credentials(result) for result in fresh]
    if file.exists():
        with file.open("rb") as lines:
            for record in line_records(lines, file.as_posix()):
                if not is_stale(str(to_turn(record.value, record.path, record.line).conversation)):
                    records.append(record.value)
    return "".join(map(json_line, sorted(records, key=lambda record: str(record["conversation"])))).encode()


def save_played(
    folder: Path,
    planned: Collection[PlannedConversation],
    rerun: Iterable[PlannedConversation],
    fresh: Iterable[Result],
) -> list[Path]:
    """Old results go if they were to be rerun, finished or not, or if the plan no longer has their conversation."""
    by_scenario: Mapping[str, list[Result]] = defaultdict(list)
    for result in fresh:
        by_scenario[result["scenario"]].append(result)
    scenarios = {conversation.id: conversation.scenario for conversation in rerun}
    kept = {conversation.id for conversation in planned} - scenarios.keys()

    def is_stale(name: str) -> bool:
        played = _PLAYED.fullmatch(name)
        return played is not None and played[1] not in kept

    files = {name: folder / (file_name(name) + DRIVE_SUFFIX) for name in scenarios.values()}
    write_files({file: rewritten(file, is_stale, by_scenario[name]) for name, file in files.items()})
    return list(files.values())
