"""A judged run, and its reports."""

from collections.abc import Collection
from os import PathLike
from pathlib import Path

from treeaccept.judge.checks import BY_NAME
from treeaccept.model.errors import refuse
from treeaccept.model.judged import Judgement
from treeaccept.model.matrix import COVERAGE_GAP
from treeaccept.report.files import MATRIX_JSON, MATRIX_MD, ROUTING_JSON, json_bytes, refuse_foreign, write_files
from treeaccept.report.markdown import SIGNATURE, matrix_markdown


class Result(Judgement):
    """Has `accepted`, `matrix` and `tasks`."""

    def markdown(self) -> str:
        return matrix_markdown(self)

    def write(self, out: str | PathLike[str]) -> None:
        """Writes the matrix, as Markdown and as JSON, and `routing.json` into a folder."""
        folder = Path(out)
        refuse_foreign(folder / MATRIX_MD, SIGNATURE)
        refuse_foreign(folder / MATRIX_JSON, '"verdict"')
        refuse_foreign(folder / ROUTING_JSON, '"verdict"')
        write_files(
            {
                folder / MATRIX_MD: self.markdown().encode(),
                folder / MATRIX_JSON: json_bytes(self.matrix),
                folder / ROUTING_JSON: json_bytes(self.routing),
            }
        )

    def is_fixed(self, task_id: str, families: Collection[str] = ()) -> bool:
        """The task is gone, and its rows were seen to pass its checks: in these families, else in all."""
        if any(task.id == task_id for task in self.tasks):
            return False
        place, _, defect_class = task_id.rpartition("/")
        rows = [row for s in self.matrix.scenarios for row in s.rows if f"{s.id}/{row.id}" == place]
        if not rows or defect_class not in {check.defect_class for check in BY_NAME.values()}:
            raise refuse(
                "--task", None, f"`{task_id}` names no node or edge and defect class; take it from routing.json"
            )
        rows = [row for row in rows if row.family in families or not families]
        if set(families) - {row.family for row in rows} or not all(row.samples for row in rows):
            return False
        findings = (finding for row in rows for finding in row.findings)
        if defect_class == COVERAGE_GAP:
            return all(finding.outcome != "unjudged" for finding in findings)
        return all(BY_NAME[finding.check].defect_class != defect_class for finding in findings)
