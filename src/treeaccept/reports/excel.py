"""The matrix, the verdicts, the tasks, the doubts and the counts of each check as an Excel workbook."""

import io
import zipfile
from datetime import datetime

import pandas as pd
from msgspec import structs

from treeaccept.reports.csv import matrix_frame
from treeaccept.text.printable import one_line
from treeaccept.verdict.judgement import Judgement
from treeaccept.verdict.matrix import CheckCount, Doubt
from treeaccept.verdict.tally.timings import Timing

_AUTHOR = "treeaccept"
_FILLS = {"pass": "#dafbe1", "partial": "#fff8c5", "fail": "#ffebe9"}
_TEXT_STAYS_TEXT = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}


def render(judgement: Judgement) -> bytes:
    verdicts = [(one_line(s.id), s.verdict, s.score, ", ".join(s.failed_gates)) for s in judgement.matrix.scenarios]
    tasks = [
        (t.priority, one_line(t.id), t.owner, one_line(t.summary), t.where, t.conversations) for t in judgement.tasks
    ]
    doubts = [
        (*map(one_line, (d.scenario, d.target, d.family)), d.check, d.count, d.message, d.where)
        for d in judgement.doubts
    ]
    checks = [(one_line(s.id), *structs.astuple(count)) for s in judgement.matrix.scenarios for count in s.checks]
    sheets = {
        "Matrix": matrix_frame(judgement),
        "Verdicts": pd.DataFrame(verdicts, columns=["scenario", "verdict", "score", "gates that fail"]),
        "Tasks": pd.DataFrame(tasks, columns=["priority", "id", "owner", "summary", "where", "conversations"]),
        "Doubts": pd.DataFrame(doubts, columns=Doubt.__struct_fields__),
        "Checks": pd.DataFrame(checks, columns=["scenario", *CheckCount.__struct_fields__]),
    }
    if timings := [(one_line(s.result.id), one_line(t.node), *t[1:]) for s in judgement.scenarios for t in s.timings]:
        sheets["Timings"] = pd.DataFrame(timings, columns=["scenario", *Timing._fields])
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="xlsxwriter", engine_kwargs={"options": _TEXT_STAYS_TEXT}) as writer:
        book = writer.book
        book.set_properties({"author": _AUTHOR, "created": datetime(2000, 1, 1)})  # no clock: the same bytes each run
        for name, frame in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))  # `{=...}` too
            frame.to_excel(writer, sheet_name=name, index=False, freeze_panes=(1, 0))
            sheet.autofilter(0, 0, len(frame), len(frame.columns) - 1)
            sheet.set_row(0, None, book.add_format({"bold": True}))
            for place, column in enumerate(frame.columns):
                sheet.set_column(place, place, min(60, max(map(len, map(str, [column, *frame[column][:200]]))) + 3))
        status = list(sheets["Matrix"].columns).index("status")
        for value, fill in _FILLS.items():
            rule = {
                "type": "cell",
                "criteria": "==",
                "value": f'"{value}"',
                "format": book.add_format({"bg_color": fill}),
            }
            writer.sheets["Matrix"].conditional_format(1, status, len(sheets["Matrix"]), status, rule)
    return file.getvalue()


def is_ours(data: bytes) -> bool:
    try:
        return f">{_AUTHOR}<".encode() in zipfile.ZipFile(io.BytesIO(data)).read("docProps/core.xml")
    except (zipfile.BadZipFile, KeyError):
        return False
