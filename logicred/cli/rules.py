"""``logicred rules``."""

from itertools import chain
from typing import Any

import click

from logicred.cli import options
from logicred.cli.job import Job
from logicred.cli.output import Report, or_partial, status_of
from logicred.errors import InputError
from logicred.rules.induction import Rule, decision_rules, minimal_rules
from logicred.tables.cells import threshold


@options.command(
    options.names("--attributes", "Use only these, such as a reduct."),
    click.option("--minimal", is_flag=True, help="Certain rules without a needless condition."),
    options.max_size,
    options.limit,
    options.timeout(),
    kinds=False,
)
def rules(
    job: Job, attributes: tuple[str, ...], minimal: bool, max_size: int | None, limit: int | None,
    timeout: float | None,
) -> int:  # fmt: skip
    """Print certain rules or, with --theta, possible ones.

    \b
    Example:
      logicred rules examples/tables/dynamic-table-1.csv --theta 0.6 --attributes a1,a2
    """
    table, classes = job.table, job.chosen_classes()
    names = job.names(attributes) if attributes else None
    if minimal and threshold(job.theta or 1, "theta") != 1:
        raise InputError("Minimal rules are certain ones, so --minimal takes no `theta` below 1.")
    if not minimal and (max_size, limit, timeout) != (None, None, None):
        raise InputError("`max_size`, `limit` and `timeout` are for --minimal. Give that too.")
    if minimal:
        found = or_partial(
            lambda: minimal_rules(
                table, names, classes=classes, max_size=max_size, limit=limit, timeout=timeout
            )
        )
    else:
        found = decision_rules(table, names, theta=job.theta or 1, classes=classes)
    rows = (
        [each.premise, each.decision, each.support, each.matches, float(each.confidence)]
        for each in found
    )
    report = Report(
        text=[str(found)],
        json=lambda: {
            "count": len(found),
            "complete": found.complete,
            "theta": found.theta,
            "rules": list(map(_fields, found)),
        },
        csv=chain([["conditions", "decision", "support", "matches", "confidence"]], rows),
    )
    job.emit(report, None)
    return status_of(found.stopped)


def _fields(rule: Rule) -> dict[str, Any]:
    figures = {"support": rule.support, "matches": rule.matches, "confidence": rule.confidence}
    return {"conditions": dict(rule.conditions), "decision": rule.decision, **figures}
