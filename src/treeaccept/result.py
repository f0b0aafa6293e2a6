"""A judged run, and its reports."""

import re
from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path

import msgspec

from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.errors import refuse
from treeaccept.files import json_bytes, refuse_foreign, write_files
from treeaccept.freshness import Inputs, store_checksums
from treeaccept.garbage_collection import without_gc
from treeaccept.paths import AnyPath
from treeaccept.reports import MATRIX_JSON, MATRIX_MD, ROUTING_JSON, rendered, report_writer
from treeaccept.reports.markdown import SIGNATURE, matrix_markdown
from treeaccept.tree.cases import CASE
from treeaccept.tree.schema import node_of
from treeaccept.verdict.judgement import Judgement


class Result(Judgement):
    """Has `accepted`, `matrix`, `tasks` and `doubts`."""

    inputs: Inputs | None = None
    idle: Collection[tuple[str, str, str]] = ()  # the scenario, node and family of each failed turn that only talked

    def markdown(self) -> str:
        return matrix_markdown(self)

    @without_gc()
    def write(self, out: AnyPath | None = None, reports: Iterable[AnyPath] = ()) -> None:
        """Writes the two matrices and `routing.json` into the folder `out`, and each report by its extension."""
        contents = rendered(self, reports, report_writer)
        if out is not None:
            refuse_foreign(Path(out, MATRIX_MD), lambda data: SIGNATURE.encode() in data)
            contents[Path(out, MATRIX_MD)] = self.markdown().encode()
            for name, value, listed in ((MATRIX_JSON, self.matrix, "scenarios"), (ROUTING_JSON, self.routing, "tasks")):
                refuse_foreign(Path(out, name), partial(_has_keys, keys={"format", "verdict", listed}))
                contents[Path(out, name)] = json_bytes(value)
        write_files(contents)
        if out is not None and self.inputs:
            store_checksums(self.inputs, Path(out))

    def is_fixed(self, task_id: str, families: Collection[str] = ()) -> bool:
        """The task is gone, and its rows were seen to pass its checks: in these families, else in all."""
        if any(task.id == task_id for task in self.tasks):
            return False
        place, _, defect_class = task_id.rpartition("/")
        rows = [row for s in self.matrix.scenarios for row in s.rows if f"{s.id}/{row.id}" == place]
        if not rows and self._came_and_went(place, defect_class):
            return True
        if rows and rows[0].kind not in ("node", "edge"):
            return rows[0].status == "pass"
        if not rows or defect_class not in {check.defect_class for check in self.checks}:
            raise refuse("--task", None, f"`{task_id}` is no task of these scenarios; take its id from routing.json")
        if CASE in families and not any(row.family == CASE for row in rows):  # its cases must have been played
            own = next(s for s in self.matrix.scenarios if place == f"{s.id}/{rows[0].id}")
            rows += [row for row in own.rows if row.kind == CASE]
            return all(row.samples and not row.unjudged for row in rows if row.family in families)
        rows = [row for row in rows if row.family in families or not families]
        if set(families) - {row.family for row in rows} or not all(row.samples for row in rows):
            return False
        scenario = place.removesuffix(f"/{rows[0].id}")
        if any((scenario, node_of(row.id), row.family) in self.idle for row in rows):
            return False  # "Which order?" does nothing, so it can do nothing wrong
        findings = (finding for row in rows for finding in row.findings)
        if defect_class == COVERAGE_GAP:
            return all(finding.outcome != "unjudged" for finding in findings)
        return all(self.checks[finding.check].defect_class != defect_class for finding in findings)

    def _came_and_went(self, place: str, defect_class: str) -> bool:
        """What has a row only while it goes wrong: an undeclared transition, or a finding in a run that was seen."""
        for scenario in self.matrix.scenarios:
            seen, target = {row.id for row in scenario.rows if row.samples}, place.removeprefix(f"{scenario.id}/")
            is_transition = defect_class == COVERAGE_GAP and "->" in target and seen.issuperset(target.split("->"))
            if target != place and (is_transition or (seen and target.startswith("finding:"))):
                return True
        return False


def _has_keys(data: bytes, keys: set[str]) -> bool:
    """Whether this is JSON of ours. One with the marks of a merge conflict is known by its first two keys."""
    try:
        return keys <= msgspec.json.decode(data, type=dict[str, msgspec.Raw]).keys()
    except (ValueError, RecursionError):
        return bool(re.match(rb'(?:<{7}.*\n)?\{\s*"format": \d+,\s*(?:<{7}.*\s*)?"verdict": "', data))
