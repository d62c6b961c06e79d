"""The batch for a CI service: its checks as JUnit XML, and a summary in Markdown."""

import re
from xml.etree import ElementTree

from solvers.report.pages import as_bytes, printable
from solvers.report.site import Batch
from solvers.report.subject import Check
from solvers.report.words import counted

_MOST_LISTED = 50


def _all_checks(batch: Batch) -> list[Check]:
    checks = [
        Check(rejection.source, "", "input", "is readable", rejection.message, True) for rejection in batch.rejections
    ]
    if batch.unfinished:
        checks.append(
            Check(
                "batch", "", "batch", "runs to its end", f"{counted(batch.unfinished, 'problem')} did not finish", True
            )
        )
    return checks + batch.checks


def junit(batch: Batch) -> bytes:
    checks, suites = _all_checks(batch), ElementTree.Element("testsuites")
    errors = sum(check.is_error for check in checks)
    failures = sum(bool(check.failure) for check in checks) - errors
    suite = ElementTree.SubElement(
        suites, "testsuite", name="pathfolio", tests=str(len(checks)), failures=str(failures), errors=str(errors)
    )
    for check in checks:
        name = printable(f"{check.source} {check.title}: {check.name}")
        case = ElementTree.SubElement(
            suite, "testcase", classname=printable(check.source.rpartition(":")[0] or check.source), name=name
        )
        if check.failure:
            message = printable(check.failure)
            ElementTree.SubElement(
                case, "error" if check.is_error else "failure", message=message.splitlines()[0]
            ).text = message
    ElementTree.indent(suites)
    return ElementTree.tostring(suites, "utf-8", xml_declaration=True)


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$@#!]", r"\\\g<0>", " ".join(printable(text).split())[:300])


def markdown(batch: Batch) -> bytes:
    checks = _all_checks(batch)
    failed = [check for check in checks if check.failure]
    lines = [
        "## Pathfolio",
        "",
        f"{batch.census}.",
        f"{len(checks) - len(failed):,} of {counted(len(checks), 'check')} passed." if checks else "",
    ]
    if batch.changes is not None:
        lines.append(f"Against the baseline: {batch.change_counts}.")
    failures = [(check.source, check.title, check.failure) for check in failed]
    problems = [(summary.title, summary.size, summary.sentence) for summary in batch.summaries]
    for heading, rows in ((("Failed at", "Problem", "Why"), failures), (("Problem", "Size", "Verdict"), problems)):
        if rows:
            table = [heading, ("---",) * 3, *(map(_literal, row) for row in rows[:_MOST_LISTED])]
            lines += ["", *(f"| {' | '.join(row)} |" for row in table)]
            lines += ["", f"And {len(rows) - _MOST_LISTED:,} more."] * (len(rows) > _MOST_LISTED)
    return as_bytes("\n".join(["", *lines, ""]))
