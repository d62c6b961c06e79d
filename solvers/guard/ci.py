"""The batch for a CI service: its checks as JUnit XML, and a summary in Markdown."""

import re
from collections import Counter
from xml.etree import ElementTree

from solvers.reports.pages import as_bytes, printable
from solvers.reports.site.index import Batch
from solvers.reports.subject import Check
from solvers.reports.words import counted

_MOST_LISTED = 50


def _faults(batch: Batch) -> list[Check]:
    """What kept checks from being made."""
    faults = [Check(fault.source, "", "input", "is readable", fault.message, True) for fault in batch.rejections]
    if batch.unfinished:
        failure = f"{counted(batch.unfinished, 'problem')} did not finish"
        faults.append(Check("batch", "", "batch", "runs to its end", failure, True))
    return faults


def _in_one_line(message: str) -> str:
    """Of a traceback, the last line tells the most."""
    first, *others = message.splitlines()
    return f"{first} {others[-1].strip()}" if others and first.endswith(":") else first


def junit(batch: Batch) -> bytes:
    # Jenkins fails a file that has no case.
    checks = _faults(batch) + batch.checks or [Check("batch", "", "batch", "runs to its end", "")]
    errors = sum(check.is_error for check in checks)
    counts = {
        "tests": len(checks),
        "failures": sum(bool(check.failure) for check in checks) - errors,
        "errors": errors,
        "skipped": sum(bool(check.stopped) for check in checks),
    }
    suites, uses = ElementTree.Element("testsuites"), Counter[str]()
    suite = ElementTree.SubElement(suites, "testsuite", {name: str(count) for name, count in counts.items()})
    suite.set("name", "pathfolio")
    for check in checks:
        name = printable(f"{check.source} {check.title}: {check.name}")
        uses[name] += 1
        if uses[name] > 1:  # GitLab shows only one case of each name
            name += f" ({uses[name]})"
        file = printable(check.source.rpartition(":")[0] or check.source)
        case = ElementTree.SubElement(suite, "testcase", classname=file, name=name)
        if message := printable(check.failure or check.stopped):
            tag = "error" if check.is_error else "failure" if check.failure else "skipped"
            ElementTree.SubElement(case, tag, message=_in_one_line(message)).text = message
    ElementTree.indent(suites)
    return ElementTree.tostring(suites, "utf-8", xml_declaration=True)


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$@#!]", r"\\\g<0>", " ".join(printable(text).split())[:300])


def markdown(batch: Batch) -> bytes:
    failed = _faults(batch) + batch.failures
    lines = ["## Pathfolio", "", f"{batch.census}.", batch.tally]
    if batch.rejections:
        lines.append(f"{counted(len(batch.rejections), 'input')} could not be used.")
    lines += (f"{notice.heading}: {notice.text}." for notice in batch.notices)
    failures = [(check.source, check.title, check.failure) for check in failed]
    problems = [(summary.title, summary.size, summary.sentence) for summary in batch.summaries]
    for heading, rows in ((("Failed at", "Problem", "Why"), failures), (("Problem", "Size", "Verdict"), problems)):
        if rows:
            table = [heading, ("---",) * 3, *(map(_literal, row) for row in rows[:_MOST_LISTED])]
            lines += ["", *(f"| {' | '.join(row)} |" for row in table)]
            if len(rows) > _MOST_LISTED:
                lines += ["", f"And {len(rows) - _MOST_LISTED:,} more."]
    return as_bytes("\n".join(["", *lines, ""]))
