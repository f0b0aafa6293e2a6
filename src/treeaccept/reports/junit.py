"""JUnit XML as GitLab and Jenkins read it: a suite for each scenario, a case for each row."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from treeaccept.reports.words import counts_line, doubt_line, finding_line
from treeaccept.text.printable import one_line
from treeaccept.verdict.judgement import Judgement


def render(judgement: Judgement) -> bytes:
    root = Element("testsuites", name="treeaccept")
    for scenario in judgement.matrix.scenarios:
        name = one_line(scenario.id)
        suite = SubElement(root, "testsuite", name=name)
        if doubts := sum(count.doubts for count in scenario.checks):
            SubElement(SubElement(suite, "properties"), "property", name="doubts", value=str(doubts))
        # A row that does not stand in the way of acceptance must not turn the build red.
        tag = "failure" if scenario.gating and scenario.verdict != "accepted" else "skipped"
        for row in scenario.rows:
            case = SubElement(suite, "testcase", classname=name, name=one_line(f"{row.id} [{row.family}]"), time="0")
            if row.status != "pass":
                lines = [one_line(finding_line(finding, row)) for finding in row.findings]
                places = (f" at {finding.where}" if finding.where else "" for finding in row.findings)
                reason = SubElement(case, tag, message=lines[0])
                reason.text = "\n".join(f"- {line}{place}" for line, place in zip(lines, places, strict=True))
                if row.samples > 1:
                    reason.text = f"{counts_line(row)}\n{reason.text}"
                if tag == "failure":
                    reason.set("type", row.defect_class or row.status)
            notes = [counts_line(row)] if row.status == "pass" and row.findings else []  # within its pass rate
            if notes := notes + [f"{doubt_line(doubt)} at {doubt.where}" for doubt in row.doubts]:
                SubElement(case, "system-out").text = "\n".join(notes)
        if known := [f"known finding {line}" for line in scenario.known]:
            SubElement(suite, "system-out").text = "\n".join(known)
        _count(suite)
    _count(root)
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def is_ours(data: bytes) -> bool:
    return b'<testsuites name="treeaccept"' in data[:200]


def _count(element: Element) -> None:
    for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        element.set(attribute, str(sum(1 for _ in element.iter(tag))))
